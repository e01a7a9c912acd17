package dev.tidepool.runtime.replication;

/** Another node that this one has a working link to. */
public record Neighbour(String nodeId, String address) {}
