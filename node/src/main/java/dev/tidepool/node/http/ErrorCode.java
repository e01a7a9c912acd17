package dev.tidepool.node.http;

/** Why a call was refused. On the wire each name has the prefix {@code ERR_}. */
public enum ErrorCode {
  BAD_REQUEST(400),
  MANIFEST_INVALID(400),
  TOKEN_INVALID(400),
  MISSING_AUTH_HEADER(401),
  MISSING_TOKEN_PARAM(401),
  UNSUPPORTED_AUTH_TYPE(401),
  TOKEN_EXPIRED(401),
  APP_UNAUTHORIZED(401),
  FORBIDDEN(403),
  NOT_FOUND(404),
  METHOD_NOT_ALLOWED(405),
  NOT_ACCEPTABLE(406),
  PAYLOAD_TOO_LARGE(413),
  UNSUPPORTED_MEDIA_TYPE(415),
  UNSUPPORTED_FEATURE(418),
  INTERNAL(500),
  TWIN_FAILED(500),
  SERVICE_OVERLOADED(503),
  SHUTTING_DOWN(503),
  LOG_DAMAGED(503),
  TIMEOUT(504),
  DISK_FULL(507);

  private final int status;

  ErrorCode(int status) {
    this.status = status;
  }

  public int status() {
    return status;
  }

  /** The refusal to throw. The message names the cause and the remedy. */
  public ApiException because(String message) {
    return new ApiException(this, message);
  }
}
