/**
 * A whole swarm on one thread: the runtime's own nodes, with a virtual clock, disks in memory and a
 * seeded network. Start at {@link dev.tidepool.simulation.Simulation}.
 */
package dev.tidepool.simulation;
