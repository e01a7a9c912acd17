package dev.tidepool.node.http.routes;

import static java.util.Objects.requireNonNull;

import dev.tidepool.AqlException;
import dev.tidepool.node.http.ApiException;
import dev.tidepool.node.http.Bodies;
import dev.tidepool.node.http.Caller;
import dev.tidepool.node.http.ErrorCode;
import dev.tidepool.node.http.Json;
import dev.tidepool.node.http.Routes;
import dev.tidepool.node.http.Source;
import dev.tidepool.node.http.Streams;
import dev.tidepool.node.http.Tokens;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Frame;
import org.eclipse.jetty.websocket.api.Session;
import org.jspecify.annotations.Nullable;

/**
 * One WebSocket, on which many requests run at once. Its messages are taken one at a time, so
 * publishes are stored in the order in which they came. It is public for Jetty's sake.
 */
public final class EventSocket implements Session.Listener, Streams.Open {
  /** With more replies than this unsent, the socket is not read until they have gone. */
  private static final int MAX_UNSENT_REPLIES = 256;

  private static final int PING_SECONDS = 15;

  private final Caller caller;
  private final EventServices services;
  private final Tokens tokens;
  private final Streams streams;
  private final AtomicInteger unsentReplies = new AtomicInteger();
  private final AtomicBoolean pinging = new AtomicBoolean();
  private final List<byte[]> parts = new ArrayList<>();
  private long length;
  private long seconds;
  private volatile boolean stopped;
  private @Nullable Session session;
  private @Nullable SocketCalls calls;

  EventSocket(Caller caller, EventServices services, Routes routes) {
    this.caller = caller;
    this.services = services;
    tokens = routes.tokens();
    streams = routes.streams();
  }

  @Override
  public void onWebSocketOpen(Session opened) {
    session = opened;
    calls = new SocketCalls(opened);
    try {
      streams.add(this, caller);
      opened.demand();
    } catch (ApiException noRoom) {
      opened.disconnect();
    }
  }

  /**
   * Frames are taken as bytes, since Jetty takes as long to make a string as the parser to read it.
   */
  @Override
  public void onWebSocketFrame(Frame frame, Callback callback) {
    byte[] part = frame.hasPayload() ? BufferUtil.toArray(frame.getPayload()) : new byte[0];
    callback.succeed();
    switch (frame.getType()) {
      case TEXT, CONTINUATION -> onText(part, frame.isFin());
      case PING ->
          session()
              .sendPong(
                  ByteBuffer.wrap(part), Callback.from(session()::demand, lost -> hangUp(gone())));
      case PONG -> session().demand();
      case BINARY -> hangUp(notAMessage());
      case CLOSE -> {} // Jetty answers it.
    }
  }

  @Override
  public void onWebSocketError(Throwable cause) {
    if (session != null) hangUp(gone());
  }

  @Override
  public void onWebSocketClose(int status, String reason, Callback callback) {
    stopped = true;
    streams.remove(this);
    if (calls != null) calls.cancelAll();
    callback.succeed();
  }

  /** Pings keep proxies from closing a quiet socket, and find a peer that has vanished. */
  @Override
  public void tick() {
    if (++seconds % PING_SECONDS == 0 && !pinging.getAndSet(true)) {
      session()
          .sendPing(
              ByteBuffer.allocate(0),
              Callback.from(() -> pinging.set(false), lost -> hangUp(gone())));
    }
  }

  /**
   * There is no closing handshake, since clients take one for the success of all their requests.
   */
  @Override
  public CompletableFuture<?> stop(ApiException why) {
    stopped = true;
    streams.remove(this);
    return calls()
        .failAll(why)
        .orTimeout(500, TimeUnit.MILLISECONDS)
        .whenComplete((told, lost) -> session().disconnect());
  }

  private void onText(byte[] part, boolean last) {
    // Of a message that is too long only the start is kept, to tell which request has failed.
    length += part.length;
    if (length <= Bodies.MAX_BYTES) parts.add(part);
    if (!last) {
      session().demand();
      return;
    }
    var text = ByteBuffer.allocate(parts.stream().mapToInt(kept -> kept.length).sum());
    parts.forEach(text::put);
    Optional<Envelope> message = Envelope.of(text.array());
    boolean whole = length <= Bodies.MAX_BYTES;
    parts.clear();
    length = 0;
    if (message.isEmpty()) hangUp(notAMessage());
    else if (tokens.isRevoked(caller)) hangUp(Tokens.expired());
    else if (!stopped) readOnAfter(take(message.get(), whole));
  }

  private void hangUp(ApiException why) {
    var unused = stop(why);
  }

  /** Completes when the message's one reply, if it has one, has been sent. */
  private CompletableFuture<?> take(Envelope message, boolean whole) {
    if (message.isCancel()) {
      calls().cancel(message.requestId());
      return CompletableFuture.completedFuture(true);
    }
    SocketCalls.Call call = calls().begin(message.requestId());
    try {
      if (stopped) throw gone();
      if (!whole) throw Bodies.tooLarge(Bodies.MAX_BYTES);
      return switch (message.serviceId()) {
        case "offsets" -> call.reply(ByteBuffer.wrap(Json.bytes(services.offsets())));
        case "publish" -> publish(message, call);
        default -> stream(message, call);
      };
    } catch (IOException | RuntimeException e) {
      ApiException why = ApiException.from(e);
      boolean wrongShape = why.code() == ErrorCode.BAD_REQUEST && !(e instanceof AqlException);
      return wrongShape ? call.refuseShape(why) : call.end(why);
    }
  }

  private CompletableFuture<?> stream(Envelope message, SocketCalls.Call call) throws IOException {
    Optional<QueryService> service = QueryService.withId(message.serviceId());
    if (service.isEmpty()) return call.refuseUnknown(message.serviceId());
    Source.Opener answer =
        services.answer(service.get(), message.payload(QueryService.BODY), caller);
    call.whenStopped(streams.start(caller, answer, call));
    return CompletableFuture.completedFuture(true);
  }

  private CompletableFuture<?> publish(Envelope message, SocketCalls.Call call) throws IOException {
    return services
        .publish(message.payload(json -> Publications.read(json, caller.appId())))
        // A reply that cannot be sent means a closed socket, which is no failure of the publish.
        .thenComposeAsync(
            stored -> call.reply(Publications.receipt(stored)).handle((sent, lost) -> true),
            streams.replies())
        .exceptionallyCompose(
            failure -> call.end(ApiException.from(failure)).thenApply(sent -> true));
  }

  private void readOnAfter(CompletableFuture<?> reply) {
    boolean behind = unsentReplies.incrementAndGet() > MAX_UNSENT_REPLIES;
    var unused =
        reply.whenComplete(
            (sent, lost) -> {
              unsentReplies.decrementAndGet();
              if (behind) session().demand();
            });
    if (!behind) session().demand();
  }

  private Session session() {
    return requireNonNull(session);
  }

  private SocketCalls calls() {
    return requireNonNull(calls);
  }

  private static ApiException notAMessage() {
    return ErrorCode.BAD_REQUEST.because(
        "The socket is closed, because it was sent something other than a request or a cancel in JSON text.");
  }

  private static ApiException gone() {
    return ErrorCode.SHUTTING_DOWN.because("The socket is closed. Open another.");
  }
}
