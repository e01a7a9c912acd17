/** What an operator sees of the swarm and does to it: the endpoints, and their commands. */
package dev.tidepool.node.swarm;
