/** JMH benchmarks of the inner loops. Each figure is for one event or one datagram. */
@NullMarked
package dev.tidepool.benchmarks.loops;

import org.jspecify.annotations.NullMarked;
