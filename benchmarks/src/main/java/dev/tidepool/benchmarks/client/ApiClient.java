package dev.tidepool.benchmarks.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidepool.benchmarks.harness.Check;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Calls a node's event services. Answers are kept as they come, to be checked later. */
public abstract class ApiClient implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String MANIFEST =
      "{\"appId\":\"com.example.bench\",\"displayName\":\"Benchmark\",\"version\":\"1\"}";
  private static final int ROOM_PER_EVENT = 500;

  final URI node;
  final String token;

  /** One array, made before the clock starts, which the collector never has to copy. */
  private final byte[] answers;

  private final AtomicInteger used = new AtomicInteger();

  ApiClient(URI node, int events) throws IOException {
    this.node = node;
    answers = new byte[events * ROOM_PER_EVENT];
    try (InputStream answer = post("/auth", "none", MANIFEST.getBytes(UTF_8))) {
      token = JSON.readTree(answer).get("token").asText();
    }
  }

  /** Completes with a way to parse the answer's items, once all of it has arrived. */
  public abstract CompletableFuture<Supplier<Stream<JsonNode>>> call(
      String service, byte[] request);

  @Override
  public abstract void close() throws IOException;

  final InputStream post(String path, String bearer, byte[] body) throws IOException {
    var call =
        (HttpURLConnection)
            URI.create(node + "/api/v2" + path).toURL().openConnection(Proxy.NO_PROXY);
    call.setRequestProperty("Content-Type", "application/json");
    call.setRequestProperty("Accept", "*/*");
    call.setRequestProperty("Authorization", "Bearer " + bearer);
    call.setDoOutput(true);
    call.setFixedLengthStreamingMode(body.length);
    call.getOutputStream().write(body);
    Check.equal("The status of " + path, call.getResponseCode(), 200);
    return call.getInputStream();
  }

  /** Reads so many bytes, or up to the end. */
  final ByteBuffer keep(InputStream in, int length) throws IOException {
    int start = used.getAndAdd(length);
    return ByteBuffer.wrap(answers, start, in.readNBytes(answers, start, length));
  }

  /** The values that follow each other in these bytes. */
  static Stream<JsonNode> parse(List<ByteBuffer> parts) {
    List<ByteArrayInputStream> streams =
        parts.stream()
            .map(
                part ->
                    new ByteArrayInputStream(
                        part.array(), part.arrayOffset() + part.position(), part.remaining()))
            .toList();
    try {
      MappingIterator<JsonNode> values =
          JSON.readerFor(JsonNode.class)
              .readValues(new SequenceInputStream(Collections.enumeration(streams)));
      return StreamSupport.stream(
          Spliterators.spliteratorUnknownSize(values, Spliterator.ORDERED), false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
