/** Rounds, checks, child processes and results: all that does not depend on the workload. */
package dev.tidepool.benchmarks.harness;
