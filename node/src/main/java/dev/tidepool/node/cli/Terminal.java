package dev.tidepool.node.cli;

import java.util.OptionalInt;

/** Where standard output goes. Java cannot tell, so the launcher says. */
public final class Terminal {
  private Terminal() {}

  /** Empty unless standard output is a terminal. */
  public static OptionalInt columns() {
    int columns = Integer.getInteger("tidepool.columns", 0);
    return columns > 0 ? OptionalInt.of(columns) : OptionalInt.empty();
  }

  public static boolean inputIsTyped() {
    return Boolean.getBoolean("tidepool.typed");
  }

  static boolean outputIsPipe() {
    return Boolean.getBoolean("tidepool.pipe");
  }

  /** JSON leaves some characters unescaped that steer a terminal. */
  public static String harmless(String json) {
    return columns().isPresent() ? Text.printable(json) : json;
  }
}
