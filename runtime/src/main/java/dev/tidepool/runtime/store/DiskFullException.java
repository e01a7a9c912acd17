package dev.tidepool.runtime.store;

/** A write found no room. It changed nothing, and may be tried again. */
public final class DiskFullException extends StorageException {
  private static final long serialVersionUID = 1;

  DiskFullException(String message) {
    super(message);
  }

  DiskFullException(String message, Throwable cause) {
    super(message, cause);
  }
}
