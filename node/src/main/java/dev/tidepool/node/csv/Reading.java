package dev.tidepool.node.csv;

import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * What a cell says, before its zone is applied.
 *
 * @param zone as written; null if the cell names none
 */
record Reading(LocalDateTime local, @Nullable String zone) {}
