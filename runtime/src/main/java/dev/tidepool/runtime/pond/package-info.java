/** Puts the log, the router and the twins together as a {@link dev.tidepool.Pond}. */
package dev.tidepool.runtime.pond;
