/** Runs AQL on a node's log. Start at {@link dev.tidepool.runtime.aql.Engine}. */
package dev.tidepool.runtime.aql;
