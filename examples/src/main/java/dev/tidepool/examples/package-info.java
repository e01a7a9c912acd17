/** Books each finished workpiece into an SQL table exactly once. Start at {@link Bookkeeper}. */
package dev.tidepool.examples;
