/** Turns users' events and states into CBOR and back, with no annotations needed. */
package dev.tidepool.runtime.codec;
