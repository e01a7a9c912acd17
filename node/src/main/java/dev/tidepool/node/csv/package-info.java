/**
 * Reads tables as people and spreadsheets save them. Where a file could mean two things, it is
 * refused with the line, the value and the option that settles it.
 */
package dev.tidepool.node.csv;
