package dev.tidepool;

/**
 * Names a fish. Snapshots taken under another version are not used.
 *
 * @param name unique among the fish of one pond
 */
public record FishType(String name, int version) {
  public FishType {
    if (name.isBlank()) {
      throw new IllegalArgumentException("A fish type needs a name, such as \"workpiece\".");
    }
  }

  public static FishType of(String name, int version) {
    return new FishType(name, version);
  }
}
