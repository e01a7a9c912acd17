/**
 * What users write against. Describe an entity as a {@link dev.tidepool.Fish}, register it with a
 * {@link dev.tidepool.Pond}, and spawn a {@link dev.tidepool.Twin} for each instance.
 */
package dev.tidepool;
