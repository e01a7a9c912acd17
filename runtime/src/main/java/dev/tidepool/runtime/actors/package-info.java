/** The host of a real node: an Akka actor per twin, snapshots through Akka Persistence, threads. */
package dev.tidepool.runtime.actors;
