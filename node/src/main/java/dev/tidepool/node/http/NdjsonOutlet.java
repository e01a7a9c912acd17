package dev.tidepool.node.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.ee10.servlet.ServletContextResponse;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** An HTTP response with an item on each line. No write blocks. */
final class NdjsonOutlet implements Outlet {
  private static final long KEEP_ALIVE_NANOS = TimeUnit.SECONDS.toNanos(15);
  private static final byte[] EMPTY_LINE = {'\n'};

  private final Response response;
  private final EndPoint connection;
  private final long idleTimeoutMillis;
  private final CompletableFuture<Boolean> done;
  private CompletableFuture<?> writing = CompletableFuture.completedFuture(true);
  private long sentAtNanos = System.nanoTime();
  private boolean ended;

  NdjsonOutlet(Context call, CompletableFuture<Boolean> done) {
    this.done = done;
    call.contentType(Bodies.NDJSON);
    response = ServletContextResponse.getServletContextResponse(call.res());
    connection = connectionOf(call);
    idleTimeoutMillis = connection.getIdleTimeout();
    // A slow reader is held back, not cut off.
    connection.setIdleTimeout(0);
  }

  static EndPoint connectionOf(Context call) {
    return ServletContextRequest.getServletContextRequest(call.req())
        .getConnectionMetaData()
        .getConnection()
        .getEndPoint();
  }

  @Override
  public char separator() {
    return '\n';
  }

  @Override
  public synchronized CompletableFuture<?> send(ByteBuffer batch) {
    // An empty first batch still sends the status.
    if (ended || (!batch.hasRemaining() && response.isCommitted())) return writing;
    sentAtNanos = System.nanoTime();
    writing =
        writing.thenCompose(
            earlier -> Callback.Completable.with(written -> response.write(false, batch, written)));
    return writing;
  }

  @Override
  public synchronized CompletableFuture<?> end(@Nullable ApiException failure) {
    if (failure != null) writing = send(UTF_8.encode(Json.diagnostic("error", failure) + "\n"));
    ended = true;
    connection.setIdleTimeout(idleTimeoutMillis);
    return writing.handle((written, lost) -> done.complete(true));
  }

  @Override
  public synchronized boolean keepAlive() {
    if (ended) return true;
    if (hasHungUp()) {
      connection.close();
      return false;
    }
    if (writing.isDone() && System.nanoTime() - sentAtNanos >= KEEP_ALIVE_NANOS) {
      writing = send(ByteBuffer.wrap(EMPTY_LINE));
    }
    return !writing.isCompletedExceptionally();
  }

  /** Jetty does not read while it answers, so it would notice only when a write fails. */
  private boolean hasHungUp() {
    try {
      return connection.fill(BufferUtil.allocate(1)) != 0;
    } catch (IOException e) {
      return true;
    }
  }
}
