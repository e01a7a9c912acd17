package dev.tidepool.node.http.routes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidepool.node.http.ApiException;
import dev.tidepool.node.http.Json;
import dev.tidepool.node.http.Outlet;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.eclipse.jetty.websocket.common.WebSocketSession;
import org.eclipse.jetty.websocket.core.CoreSession;
import org.eclipse.jetty.websocket.core.Frame;
import org.eclipse.jetty.websocket.core.OpCode;
import org.jspecify.annotations.Nullable;

/** The running requests of one socket. One that was cancelled or replaced sends nothing more. */
final class SocketCalls {
  private static final CompletableFuture<?> NOTHING_TO_SEND =
      CompletableFuture.completedFuture(true);

  /** Beneath Jetty's API, which takes text only as a string and would encode it again. */
  private final CoreSession session;

  private final Map<Long, Call> running = new HashMap<>();

  SocketCalls(Session session) {
    this.session = ((WebSocketSession) session).getCoreSession();
  }

  Call begin(long requestId) {
    cancel(requestId);
    var call = new Call(requestId);
    synchronized (this) {
      running.put(requestId, call);
    }
    return call;
  }

  void cancel(long requestId) {
    Call call;
    synchronized (this) {
      call = running.remove(requestId);
    }
    if (call != null) call.stopWork();
  }

  /** Completes when each request's error has been sent. */
  CompletableFuture<?> failAll(ApiException why) {
    List<Call> all = all();
    var told = all.stream().map(call -> call.end(why)).toArray(CompletableFuture<?>[]::new);
    all.forEach(Call::stopWork);
    return CompletableFuture.allOf(told);
  }

  void cancelAll() {
    all().forEach(call -> cancel(call.id));
  }

  private synchronized List<Call> all() {
    return List.copyOf(running.values());
  }

  final class Call implements Outlet {
    private final long id;
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();

    private Call(long id) {
      this.id = id;
    }

    void whenStopped(Runnable cancel) {
      var unused = stopped.thenRun(cancel);
    }

    @Override
    public char separator() {
      return ',';
    }

    @Override
    public CompletableFuture<?> send(ByteBuffer batch) {
      return batch.hasRemaining() ? next(batch.limit(batch.limit() - 1)) : NOTHING_TO_SEND;
    }

    /** Sends a service's only item, and ends. */
    CompletableFuture<?> reply(ByteBuffer item) {
      return CompletableFuture.allOf(next(item), end(null));
    }

    @Override
    public CompletableFuture<?> end(@Nullable ApiException failure) {
      if (failure == null) return frame("complete", true);
      return fail(kind("serviceError").put("value", failure.getMessage()));
    }

    CompletableFuture<?> refuseShape(ApiException why) {
      return fail(kind("badRequest").put("message", why.getMessage()));
    }

    CompletableFuture<?> refuseUnknown(String service) {
      return fail(kind("unknownEndpoint").put("endpoint", service));
    }

    private void stopWork() {
      stopped.complete(true);
    }

    private CompletableFuture<?> next(ByteBuffer items) {
      return frame("next", false, utf8(",\"payload\":["), items, utf8("]"));
    }

    private CompletableFuture<?> fail(ObjectNode kind) {
      return frame("error", true, utf8(",\"kind\":" + kind));
    }

    private CompletableFuture<?> frame(String type, boolean last, ByteBuffer... fields) {
      ByteBuffer head = utf8("{\"type\":\"" + type + "\",\"requestId\":" + id);
      int length = head.remaining() + 1;
      for (ByteBuffer part : fields) length += part.remaining();
      ByteBuffer text = ByteBuffer.allocate(length).put(head);
      for (ByteBuffer part : fields) text.put(part);
      var frame = new Frame(OpCode.TEXT, text.put((byte) '}').flip());
      synchronized (SocketCalls.this) {
        if (running.get(id) != this) return NOTHING_TO_SEND;
        if (last) running.remove(id);
        return Callback.Completable.with(sent -> session.sendFrame(frame, sent, false));
      }
    }

    private static ByteBuffer utf8(String text) {
      return ByteBuffer.wrap(text.getBytes(UTF_8));
    }

    private static ObjectNode kind(String type) {
      return Json.object().put("type", type);
    }
  }
}
