/** One class per workload. */
package dev.tidepool.benchmarks.workloads;
