/**
 * What nodes say to each other, in plain classes without threads or I/O. From the top:
 *
 * <ul>
 *   <li>{@link Replicator} decides whom to ask for which streams, and stores what comes.
 *   <li>{@link Channel} carries messages of any size in order, at the receiver's pace.
 *   <li>{@link Transport} is what a network has to provide.
 * </ul>
 */
package dev.tidepool.runtime.replication;
