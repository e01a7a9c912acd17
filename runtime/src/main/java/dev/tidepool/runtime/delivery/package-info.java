/** Hands results to users' code, on threads that nothing else waits for. */
package dev.tidepool.runtime.delivery;
