package dev.tidepool.runtime.store;

/** The data folder cannot be opened, read or written. */
public class StorageException extends RuntimeException {
  /** The remedy for damage that a node cannot mend. */
  public static final String START_AFRESH =
      "Move the folder aside. Then restore it from a backup, or start on an empty one and let the swarm fill it.";

  private static final long serialVersionUID = 1;

  public StorageException(String message) {
    super(message);
  }

  public StorageException(String message, Throwable cause) {
    super(message, cause);
  }
}
