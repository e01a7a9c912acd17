package dev.tidepool.runtime.replication;

import java.time.Duration;
import java.util.Optional;

/**
 * Another node that this one has a working link to.
 *
 * @param roundTrip as last measured, which is seldom
 * @param lag how many of this node's events it has not said that it holds
 */
public record Neighbour(String nodeId, String address, Optional<Duration> roundTrip, long lag) {}
