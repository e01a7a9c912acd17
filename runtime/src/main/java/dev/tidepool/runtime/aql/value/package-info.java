/** AQL's values, where they come from, and what the operators do with them. */
package dev.tidepool.runtime.aql.value;
