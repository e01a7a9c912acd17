/**
 * The event log. Each event has a <em>position</em>, its place in this node's order of arrival. The
 * newest events are the {@code Tail}, and older ones are sealed into {@code Segment}s.
 */
package dev.tidepool.runtime.log;
