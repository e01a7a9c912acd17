/** Links between nodes over Aeron UDP, and the one thread that drives replication on them. */
package dev.tidepool.runtime.aeron;
