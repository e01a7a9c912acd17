package dev.tidepool.runtime.horizon;

import java.util.List;

/**
 * Where a member can be found.
 *
 * @param addresses none if it does not listen, or is retired
 * @param links the ids of the nodes that it last said it was linked to
 */
public record Contact(String nodeId, List<String> addresses, List<String> links) {}
