package dev.tidepool.runtime.replication;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a node finds the others.
 *
 * @param listens whether it answers calls
 * @param address where it listens; null if that is on all of the machine's addresses, or nowhere
 * @param named the addresses that it was given
 * @param onlyNamed whether it keeps a link to each of those, and dials no other
 */
public record Joining(
    boolean listens, @Nullable String address, List<String> named, boolean onlyNamed) {}
