package dev.tidepool.twins;

/** How machining went. */
public enum Result {
  GOOD,
  SCRAP
}
