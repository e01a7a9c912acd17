package dev.tidepool.node.cli;

import static dev.tidepool.node.cli.Text.quoted;

import java.util.List;

/** The convention that ties an event to an entity, as the commands spell it. */
public final class Tagging {
  private Tagging() {}

  public static boolean namesEntity(String tag) {
    int colon = tag.indexOf(':');
    return colon > 0 && colon < tag.length() - 1;
  }

  /** The two tags of {@code --id order:7}, which are those of Java's {@code withId}. */
  public static List<String> ofEntity(String tag) {
    if (!namesEntity(tag)) {
      throw new BadInputException(
          "--id %s names no entity. Write TAG:ID, such as order:7.".formatted(quoted(tag)));
    }
    return List.of(tag.substring(0, tag.indexOf(':')), tag);
  }
}
