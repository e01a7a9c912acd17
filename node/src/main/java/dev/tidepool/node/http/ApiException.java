package dev.tidepool.node.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tidepool.AqlException;
import dev.tidepool.TwinFailedException;
import dev.tidepool.runtime.log.DamagedLogException;
import dev.tidepool.runtime.log.ReadOnlyException;
import dev.tidepool.runtime.store.DiskFullException;
import dev.tidepool.runtime.store.StorageException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A refusal or a failure, as the caller is told of it. */
public final class ApiException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(ApiException.class);

  private final ErrorCode code;

  ApiException(ErrorCode code, String message) {
    super(message, null, false, false);
    this.code = code;
  }

  /** What to say of anything that a route threw. The unforeseen is logged, and not shown. */
  public static ApiException from(Throwable thrown) {
    if (thrown instanceof ApiException refusal) return refusal;
    if (thrown instanceof CompletionException && thrown.getCause() != null) {
      return from(thrown.getCause());
    }
    String message = String.valueOf(thrown.getMessage());
    if (thrown instanceof StreamConstraintsException) return Json.overLimit();
    if (thrown instanceof JsonProcessingException bad) return Json.malformed(bad);
    if (thrown instanceof AqlException.Unsupported)
      return ErrorCode.UNSUPPORTED_FEATURE.because(message);
    if (thrown instanceof AqlException) return ErrorCode.BAD_REQUEST.because(message);
    if (thrown instanceof DamagedLogException || thrown.getCause() instanceof DamagedLogException)
      return ErrorCode.LOG_DAMAGED.because(message);
    if (thrown instanceof TwinFailedException) return ErrorCode.TWIN_FAILED.because(message);
    if (thrown instanceof DiskFullException) return ErrorCode.DISK_FULL.because(message);
    if (thrown instanceof ReadOnlyException) return ErrorCode.FORBIDDEN.because(message);
    if (thrown instanceof TimeoutException) return ErrorCode.TIMEOUT.because(message);
    if (thrown instanceof StorageException) return ErrorCode.INTERNAL.because(message);
    LOG.error("A call failed", thrown);
    return ErrorCode.INTERNAL.because("The node failed to answer. Its log says why.");
  }

  public ErrorCode code() {
    return code;
  }

  byte[] body() {
    return Json.bytes(Json.object().put("code", "ERR_" + code).put("message", getMessage()));
  }
}
