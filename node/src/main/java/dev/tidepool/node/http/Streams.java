package dev.tidepool.node.http;

import io.javalin.http.Context;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All that outlives its request: streamed answers and sockets. Their number is bounded, and they
 * end when their secret is revoked or the node stops.
 */
public final class Streams {
  private static final Logger LOG = LoggerFactory.getLogger(Streams.class);

  private static final int CORES = Runtime.getRuntime().availableProcessors();

  public interface Open {
    /** Is called about once a second. */
    void tick();

    /** Completes when the caller has been told. */
    CompletableFuture<?> stop(ApiException why);
  }

  private final Tokens tokens;
  private final int limit;
  private final Map<Open, Caller> open = new ConcurrentHashMap<>();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(daemons("tidepool-http-timer"));
  private final ThreadPoolExecutor workers = pool(2 * CORES + 2, "tidepool-http-stream");
  // A query cannot pause in the middle of a sub-query, so such queries wait only for each other.
  private final ThreadPoolExecutor slowWorkers =
      pool(Math.max(16, 2 * CORES), "tidepool-http-slow");
  private final ThreadPoolExecutor replies = pool(1, "tidepool-http-reply");
  private volatile boolean closed;

  Streams(Tokens tokens, int limit) {
    this.tokens = tokens;
    this.limit = limit;
    var unused = timer.scheduleWithFixedDelay(this::tick, 1, 1, TimeUnit.SECONDS);
  }

  /** Answers the call with NDJSON, unless the opener refuses. */
  public void answer(Context call, Caller caller, Source.Opener opener) {
    Bodies.checkAccepts(call, Bodies.NDJSON);
    var done = new CompletableFuture<Boolean>();
    Pump pump = open(caller, opener, () -> new NdjsonOutlet(call, done));
    call.future(
        () -> {
          pump.start();
          return done;
        });
  }

  /** Starts to stream, unless the opener refuses, and gives what cancels it. */
  public Runnable start(Caller caller, Source.Opener opener, Outlet outlet) {
    Pump pump = open(caller, opener, () -> outlet);
    pump.start();
    return pump::cancel;
  }

  /** For short work that must neither hold up the log's writer nor wait behind queries. */
  public Executor replies() {
    return replies;
  }

  public synchronized void add(Open stream, Caller caller) {
    checkRoom();
    open.put(stream, caller);
  }

  public void remove(Open stream) {
    open.remove(stream);
  }

  Executor workersFor(Source source) {
    return source.mayTakeLong() ? slowWorkers : workers;
  }

  public int count() {
    return open.size();
  }

  void checkRoom() {
    checkRunning();
    if (open.size() >= limit) {
      throw ErrorCode.SERVICE_OVERLOADED.because(
          "The node has %d queries, subscriptions and sockets open, which is its limit. Close some, or raise its setting max-subscriptions."
              .formatted(limit));
    }
  }

  void checkRunning() {
    if (closed) throw shuttingDown();
  }

  void close() {
    synchronized (this) {
      closed = true;
    }
    timer.shutdown();
    // A reader that has stalled must not keep the node from stopping.
    CompletableFuture.allOf(
            open.keySet().stream()
                .map(stream -> stream.stop(shuttingDown()))
                .toArray(CompletableFuture<?>[]::new))
        .orTimeout(1, TimeUnit.SECONDS)
        .handle((told, lost) -> true)
        .join();
    workers.shutdown();
    slowWorkers.shutdown();
    replies.shutdown();
  }

  private Pump open(Caller caller, Source.Opener opener, Supplier<Outlet> outlet) {
    checkRoom();
    var pump = new Pump(this, opener, outlet);
    // Callers that pass the check together may go a few over the limit.
    open.put(pump, caller);
    return pump;
  }

  private void tick() {
    var revoked = new HashMap<Caller, Boolean>();
    open.forEach(
        (stream, caller) -> {
          try {
            if (revoked.computeIfAbsent(caller, tokens::isRevoked)) {
              var unused = stream.stop(Tokens.expired());
            } else {
              stream.tick();
            }
          } catch (RuntimeException e) {
            LOG.warn("Could not check on an open stream", e);
          }
        });
  }

  private static ApiException shuttingDown() {
    return ErrorCode.SHUTTING_DOWN.because("The node is stopping. Ask again when it is back.");
  }

  private static ThreadPoolExecutor pool(int threads, String name) {
    var pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            daemons(name),
            new ThreadPoolExecutor.DiscardPolicy());
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  private static ThreadFactory daemons(String name) {
    return task -> {
      var thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
