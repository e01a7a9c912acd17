/** The binary plumbing that the log, snapshots and the wire share. */
package dev.tidepool.runtime.bytes;
