package dev.tidepool.node.csv;

/**
 * A column of a table.
 *
 * @param name as the header spells it
 */
public record Column(int index, String name) {}
