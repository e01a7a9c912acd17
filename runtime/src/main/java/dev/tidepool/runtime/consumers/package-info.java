/** Hands each event to a user's code at least once, from a cursor that is kept beside the log. */
package dev.tidepool.runtime.consumers;
