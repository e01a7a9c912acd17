/**
 * The swarm key, and the encrypted tunnels that only its holders can open. They lie beneath the
 * transport, which never sees a datagram that is forged, damaged or repeated. {@link Tunnels} is
 * the way in. It has no thread, and is handed its clock, randomness and socket.
 */
package dev.tidepool.runtime.security;
