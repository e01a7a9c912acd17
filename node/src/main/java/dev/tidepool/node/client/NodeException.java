package dev.tidepool.node.client;

/** The node is not there, or did not do the job. The command ends with status 1. */
public final class NodeException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public NodeException(String message) {
    super(message);
  }

  public NodeException(String message, Throwable cause) {
    super(message, cause);
  }
}
