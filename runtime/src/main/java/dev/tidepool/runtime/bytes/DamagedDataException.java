package dev.tidepool.runtime.bytes;

/** Bytes are not what was written. */
public final class DamagedDataException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public DamagedDataException(String reason) {
    super(reason);
  }

  public DamagedDataException(String reason, Throwable cause) {
    super(reason, cause);
  }
}
