package dev.tidepool.runtime.log;

/** A read-only node was asked to publish. */
public final class ReadOnlyException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  ReadOnlyException() {
    super(
        "This node is read-only. Publish on another node, or start this one without that setting.");
  }
}
