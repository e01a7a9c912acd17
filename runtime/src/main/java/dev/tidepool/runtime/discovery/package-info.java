/** Finds the swarm's other nodes on the local network, by mDNS. */
package dev.tidepool.runtime.discovery;
