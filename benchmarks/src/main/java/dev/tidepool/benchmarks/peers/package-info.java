/** The systems that Tidepool is timed against, each in its best ordinary set-up. */
package dev.tidepool.benchmarks.peers;
