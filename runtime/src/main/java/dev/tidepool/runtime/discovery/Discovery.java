package dev.tidepool.runtime.discovery;

import static java.util.Objects.requireNonNull;

import dev.tidepool.runtime.replication.Transport;
import dev.tidepool.runtime.security.SwarmKey;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.jmdns.ServiceInfo;

/**
 * Announces a listening node on its local networks, and tells a directory of the others that do so.
 * All of it happens on a thread of its own, for which nothing waits.
 */
public final class Discovery implements AutoCloseable {
  /** So that nodes which started on two sides of a cut find each other soon after it heals. */
  private static final int ANNOUNCE_SECONDS = 5;

  private static final int RETRY_SECONDS = 30;

  /**
   * The node to announce.
   *
   * @param spelling writes an address as other nodes dial it
   */
  public record Self(
      Supplier<String> nodeId,
      Supplier<SwarmKey> key,
      InetSocketAddress listening,
      Function<InetSocketAddress, String> spelling) {}

  private final Self self;
  private final Transport.Directory directory;
  private final Consumer<String> problems;
  private final Map<InetAddress, Responder> responders = new HashMap<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private long second;
  private long retryAtSecond;

  private Discovery(Self self, Transport.Directory directory, Consumer<String> problems) {
    this.self = self;
    this.directory = directory;
    this.problems = problems;
  }

  public static Discovery start(
      Self self, Transport.Directory directory, Consumer<String> problems) {
    var discovery = new Discovery(self, directory, problems);
    var thread = new Thread(discovery::run, "tidepool-discovery");
    thread.setDaemon(true);
    thread.start();
    return discovery;
  }

  @Override
  public void close() {
    closed.countDown();
  }

  private void run() {
    try {
      do {
        try {
          listen();
          if (second % ANNOUNCE_SECONDS == 0) responders.values().forEach(Responder::announce);
          if (second >= retryAtSecond) followAddresses();
        } catch (IOException | RuntimeException e) {
          retryAtSecond = second + RETRY_SECONDS;
          problems.accept(
              "Cannot look for nodes on the local network (%s). Let this node use UDP port 5353, or name a peer."
                  .formatted(e));
        }
        second++;
      } while (!closed.await(1, TimeUnit.SECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      responders.values().forEach(Responder::close);
    }
  }

  /** Devices roam, keys are rotated, and a clone takes another id. */
  private void followAddresses() throws IOException {
    var wanted = new HashMap<InetAddress, Map<String, String>>();
    for (InetAddress ip :
        Adapter.addressesToAnnounce(self.listening().getAddress(), Adapter.ofThisMachine())) {
      wanted.put(
          ip, new Announcement(self.nodeId().get(), addressOn(ip)).properties(self.key().get()));
    }
    for (InetAddress ip : List.copyOf(responders.keySet())) {
      if (!requireNonNull(responders.get(ip)).says(wanted.get(ip))) responders.remove(ip).close();
    }
    wanted.keySet().removeAll(responders.keySet());
    for (var missing : wanted.entrySet()) {
      var responder =
          new Responder(missing.getKey(), self.listening().getPort(), missing.getValue());
      responders.put(missing.getKey(), responder);
      responder.announce();
    }
  }

  private void listen() {
    List<String> own = responders.keySet().stream().map(this::addressOn).toList();
    for (Responder responder : responders.values()) {
      for (ServiceInfo heard : responder.takeHeard()) {
        Announcement other = Announcement.read(heard::getPropertyString, self.key().get());
        if (other != null && !own.contains(other.address())) {
          directory.discovered(other.nodeId(), other.address());
        }
      }
    }
  }

  private String addressOn(InetAddress ip) {
    return self.spelling().apply(new InetSocketAddress(ip, self.listening().getPort()));
  }
}
