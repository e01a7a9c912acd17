/** Sends a recorded log through a simulated swarm. */
package dev.tidepool.simulation.replay;
