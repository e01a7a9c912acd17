/** Tells each reader of the log when there is something new for it. */
package dev.tidepool.runtime.routing;
