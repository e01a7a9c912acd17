/** AQL for Java callers: answers as their own types. */
package dev.tidepool.runtime.aql.typed;
