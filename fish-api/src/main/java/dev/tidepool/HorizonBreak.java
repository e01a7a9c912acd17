package dev.tidepool;

/**
 * Events that arrived below the horizon: from before their author joined, from a clone, a restored
 * backup or a retired node, or by import. They are stored and folded like all others, so a settled
 * state may have changed.
 *
 * @param first the first of them to arrive
 * @param events how many there were
 * @param horizon where the horizon stood when the first came
 */
public record HorizonBreak(Metadata first, long events, Horizon horizon) {}
