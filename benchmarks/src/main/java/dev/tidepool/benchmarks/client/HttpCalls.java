package dev.tidepool.benchmarks.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A thread and a connection for each request under way. */
public final class HttpCalls extends ApiClient {
  private static final int PART_BYTES = 64 << 10;

  private final ExecutorService threads = Executors.newCachedThreadPool();

  public HttpCalls(URI node, int events) throws IOException {
    super(node, events);
  }

  @Override
  public CompletableFuture<Supplier<Stream<JsonNode>>> call(String service, byte[] request) {
    return CompletableFuture.supplyAsync(() -> answerTo(service, request), threads);
  }

  @Override
  public void close() {
    threads.shutdown();
  }

  private Supplier<Stream<JsonNode>> answerTo(String service, byte[] request) {
    var parts = new ArrayList<ByteBuffer>();
    try (InputStream answer = post("/events/" + service, token, request)) {
      do parts.add(keep(answer, PART_BYTES));
      while (parts.get(parts.size() - 1).remaining() == PART_BYTES);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return () -> parse(parts);
  }
}
