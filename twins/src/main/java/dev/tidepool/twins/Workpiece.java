package dev.tidepool.twins;

/** How far a workpiece has come. */
public sealed interface Workpiece {
  record Fresh() implements Workpiece {}

  record Machined(String machine) implements Workpiece {}

  record Scrapped(String machine) implements Workpiece {}

  record Packaged(String machine, String packager) implements Workpiece {}
}
