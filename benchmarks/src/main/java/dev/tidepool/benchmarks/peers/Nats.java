package dev.tidepool.benchmarks.peers;

import dev.tidepool.Observer;
import dev.tidepool.benchmarks.factory.Batches;
import dev.tidepool.benchmarks.factory.FactoryEvent.Machined;
import dev.tidepool.benchmarks.factory.Tally;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Check;
import dev.tidepool.benchmarks.harness.Child;
import dev.tidepool.benchmarks.harness.Peer;
import dev.tidepool.benchmarks.harness.Round;
import dev.tidepool.benchmarks.harness.Work;
import dev.tidepool.runtime.codec.Payloads;
import io.nats.client.Connection;
import io.nats.client.JetStream;
import io.nats.client.JetStreamApiException;
import io.nats.client.JetStreamSubscription;
import io.nats.client.MessageHandler;
import io.nats.client.Options;
import io.nats.client.PushSubscribeOptions;
import io.nats.client.api.AckPolicy;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.External;
import io.nats.client.api.Mirror;
import io.nats.client.api.StorageType;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.impl.ErrorListenerLoggerImpl;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;

/** A NATS server on loopback, with one JetStream stream on disk, and a client of it. */
public final class Nats implements AutoCloseable {
  public static final String NAME = "NATS JetStream";

  private static final String PROGRAM = "nats-server";
  private static final String STREAM = "factory";
  private static final String SOURCE_DOMAIN = "source";

  private final String address;
  private final String leafAddress;
  private final Child server;
  private final Connection client;
  private final JetStream jetStream;

  private Nats(Path folder, String domain, String leafAddress, String leafSettings)
      throws Exception {
    this.leafAddress = leafAddress;
    address = freeAddress();
    Files.writeString(
        folder.resolve("nats.conf"),
        """
        listen: "%s"
        log_file: "nats.log"
        jetstream { store_dir: ".", domain: %s }
        leafnodes { %s }
        """
            .formatted(address, domain, leafSettings));
    server =
        new Child(
            PROGRAM, new ProcessBuilder(PROGRAM, "-c", "nats.conf").directory(folder.toFile()));
    try {
      Path log = folder.resolve("nats.log");
      Check.until(
          PROGRAM + " to start",
          () -> {
            server.checkAlive();
            return Files.exists(log) && Files.readString(log).contains("Server is ready");
          });
      client = connect(address);
      jetStream = client.jetStream();
    } catch (Exception e) {
      server.close();
      throw e;
    }
  }

  /** Says how to install the server if it is not on the PATH. */
  public static boolean isInstalled(Bench bench) {
    boolean found = Child.isOnPath(PROGRAM);
    if (!found) {
      bench.note(
          "NATS is left out, because nats-server is not on the PATH. On Debian, run \"apt-get install nats-server\" and add /usr/sbin to the PATH.");
    }
    return found;
  }

  public static Peer peer(Bench bench, Round round) {
    return new Peer(NAME, isInstalled(bench) ? Optional.of(round) : Optional.empty());
  }

  /** A server whose stream takes publishes. */
  public static Nats source(Path folder) throws Exception {
    String leaves = freeAddress();
    var source = new Nats(folder, SOURCE_DOMAIN, leaves, "listen: \"%s\"".formatted(leaves));
    source.addStream(StreamConfiguration.builder().subjects(STREAM));
    return source;
  }

  /**
   * A second server, linked to this one, that holds nothing until it is told to {@link #mirror}.
   */
  public Nats leaf(Path folder) throws Exception {
    var leaf =
        new Nats(
            folder,
            "leaf",
            leafAddress,
            "remotes: [{ url: \"nats-leaf://%s\" }]".formatted(leafAddress));
    // A mirror that asks before the link is up tries again only after seconds.
    String info = "$JS.%s.API.INFO".formatted(SOURCE_DOMAIN);
    Check.until(
        "the leaf link", () -> leaf.client.request(info, null, Duration.ofMillis(200)) != null);
    return leaf;
  }

  public void mirror() throws IOException, JetStreamApiException {
    External source = External.builder().api("$JS.%s.API".formatted(SOURCE_DOMAIN)).build();
    addStream(
        StreamConfiguration.builder()
            .mirror(Mirror.builder().name(STREAM).external(source).build()));
  }

  public String address() {
    return address;
  }

  public CompletableFuture<?> publish(Machined event) {
    return jetStream.publishAsync(STREAM, Payloads.encode(event));
  }

  public void publishInBatches(List<Machined> events)
      throws InterruptedException, ExecutionException {
    Batches.writeSingly(events, this::publish);
  }

  public long storedEvents() throws IOException, JetStreamApiException {
    return client.jetStreamManagement().getStreamInfo(STREAM).getStreamState().getMsgCount();
  }

  /** Folds the stream of the server at the address, for as long as the other work takes. */
  public static void fold(String address, Observer<Tally> observer, Work meanwhile)
      throws Exception {
    var state = new AtomicReference<>(Tally.EMPTY);
    var events = new CborSerializer.OfFactory();
    MessageHandler step =
        message ->
            observer.onState(
                state.updateAndGet(tally -> tally.plus(events.decode(message.getData()))));
    var unacknowledged =
        ConsumerConfiguration.builder()
            .ackPolicy(AckPolicy.None)
            .flowControl(Duration.ofSeconds(5))
            .build();
    var options =
        PushSubscribeOptions.builder().stream(STREAM).configuration(unacknowledged).build();
    Connection client = connect(address);
    try {
      client.jetStream().subscribe(null, client.createDispatcher(), step, false, options);
      meanwhile.run();
    } finally {
      client.close();
    }
  }

  private void addStream(StreamConfiguration.Builder stream)
      throws IOException, JetStreamApiException {
    client
        .jetStreamManagement()
        .addStream(stream.name(STREAM).storageType(StorageType.File).build());
  }

  private static String freeAddress() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getInetAddress().getHostAddress() + ":" + socket.getLocalPort();
    }
  }

  private static Connection connect(String address) throws IOException, InterruptedException {
    return io.nats.client.Nats.connect(
        Options.builder()
            .server("nats://" + address)
            .noReconnect()
            .errorListener(new ProblemsOnly())
            .maxMessagesInOutgoingQueue(0)
            .build());
  }

  @Override
  public void close() {
    try (server) {
      client.close();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** The client's usual log also reports each routine step of flow control. */
  private static final class ProblemsOnly extends ErrorListenerLoggerImpl {
    @Override
    public void flowControlProcessed(
        Connection client,
        JetStreamSubscription subscription,
        String id,
        FlowControlSource source) {}
  }
}
