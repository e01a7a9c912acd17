/** The command that times Tidepool beside its peers. */
package dev.tidepool.benchmarks;
