/** {@code tidepool replay}: a CSV export through a simulated swarm. */
package dev.tidepool.node.replay;
