package dev.tidepool.benchmarks.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidepool.benchmarks.harness.Check;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One WebSocket (RFC 6455). The caller's thread writes, and another reads. */
public final class SocketCalls extends ApiClient {
  private static final int LAST = 0x80;
  private static final int MASKED = 0x80;
  private static final int TEXT = 1;
  private static final int PING = 9;
  private static final int SHORT_LENGTH = 126;
  private static final int LONG_LENGTH = 127;
  private static final int LONGEST_HEAD = 14;

  /** A message that ends a request is short, and only such are parsed as they come. */
  private static final int SHORT_MESSAGE = 500;

  private final Socket socket;
  private final DataInputStream in;
  private final Map<Integer, CompletableFuture<Supplier<Stream<JsonNode>>>> calls =
      new ConcurrentHashMap<>();
  private final List<ByteBuffer> results = new ArrayList<>();
  private int nextId;

  public SocketCalls(URI node, int events) throws IOException {
    super(node, events);
    socket = new Socket(node.getHost(), node.getPort());
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    shakeHands();
    new Thread(this::readMessages, "socket-reader").start();
  }

  @Override
  public CompletableFuture<Supplier<Stream<JsonNode>>> call(String service, byte[] request) {
    int id = nextId++;
    var answer = new CompletableFuture<Supplier<Stream<JsonNode>>>();
    calls.put(id, answer);
    byte[] start =
        ("{\"type\":\"request\",\"requestId\":"
                + id
                + ",\"serviceId\":\""
                + service
                + "\",\"payload\":")
            .getBytes(UTF_8);
    int length = start.length + request.length + 1;
    var frame =
        ByteBuffer.allocate(LONGEST_HEAD + length + Integer.BYTES).put((byte) (LAST | TEXT));
    if (length < SHORT_LENGTH) frame.put((byte) (MASKED | length));
    else if (length <= 0xffff) frame.put((byte) (MASKED | SHORT_LENGTH)).putShort((short) length);
    else frame.put((byte) (MASKED | LONG_LENGTH)).putLong(length);
    int mask = ThreadLocalRandom.current().nextInt();
    int from = frame.putInt(mask).position();
    int end = frame.put(start).put(request).put((byte) '}').position();
    for (int i = from; i < end; i += Integer.BYTES) frame.putInt(i, frame.getInt(i) ^ mask);
    try {
      socket.getOutputStream().write(frame.array(), 0, end);
    } catch (IOException e) {
      answer.completeExceptionally(e);
    }
    return answer;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private void shakeHands() throws IOException {
    String request =
        String.join(
            "\r\n",
            "GET /api/v2/events?" + token + " HTTP/1.1",
            "Host: " + node.getAuthority(),
            "Upgrade: websocket",
            "Connection: Upgrade",
            "Sec-WebSocket-Version: 13",
            "Sec-WebSocket-Key: " + Base64.getEncoder().encodeToString(new byte[16]),
            "\r\n");
    socket.getOutputStream().write(request.getBytes(UTF_8));
    String head = "";
    while (!head.endsWith("\r\n\r\n")) head += (char) in.readUnsignedByte();
    Check.equal("The answer to the upgrade", head.substring(0, 12), "HTTP/1.1 101");
  }

  private void readMessages() {
    try {
      var message = new ArrayList<ByteBuffer>();
      while (true) {
        int kind = in.readUnsignedByte();
        int length = in.readUnsignedByte();
        if (length == SHORT_LENGTH) length = in.readUnsignedShort();
        else if (length == LONG_LENGTH) length = Math.toIntExact(in.readLong());
        ByteBuffer part = keep(in, length);
        if (kind == (LAST | PING)) continue;
        message.add(part);
        if ((kind & LAST) == 0) continue;
        take(message);
        message.clear();
      }
    } catch (IOException | RuntimeException e) {
      calls.values().forEach(call -> call.completeExceptionally(e));
    }
  }

  private void take(List<ByteBuffer> message) {
    JsonNode head =
        message.size() == 1 && message.get(0).remaining() < SHORT_MESSAGE
            ? parse(message).findFirst().orElseThrow()
            : null;
    if (head == null || head.get("type").asText().equals("next")) {
      results.addAll(message);
      return;
    }
    Check.equal("The type of " + head, head.get("type").asText(), "complete");
    int id = head.get("requestId").asInt();
    List<ByteBuffer> soFar = List.copyOf(results);
    requireNonNull(calls.remove(id))
        .complete(
            () ->
                parse(soFar)
                    .filter(next -> next.get("requestId").asInt() == id)
                    .flatMap(next -> next.get("payload").valueStream()));
  }
}
