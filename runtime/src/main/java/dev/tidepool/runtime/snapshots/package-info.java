/** What a snapshot holds, and when it may be trusted. */
package dev.tidepool.runtime.snapshots;
