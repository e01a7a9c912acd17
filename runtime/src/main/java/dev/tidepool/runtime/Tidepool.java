package dev.tidepool.runtime;

import static java.util.Objects.requireNonNull;

import akka.actor.ClassicActorSystemProvider;
import dev.tidepool.Pond;
import dev.tidepool.runtime.actors.AkkaHost;
import dev.tidepool.runtime.aeron.AeronSwarm;
import dev.tidepool.runtime.aeron.HostPort;
import dev.tidepool.runtime.aeron.SwarmSettings;
import dev.tidepool.runtime.horizon.Enrolment;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.log.Scrub;
import dev.tidepool.runtime.pond.Node;
import dev.tidepool.runtime.security.CipherWarmUp;
import dev.tidepool.runtime.security.SwarmKey;
import dev.tidepool.runtime.store.DataFolder;
import dev.tidepool.runtime.store.DiskWatch;
import dev.tidepool.runtime.store.EndMark;
import dev.tidepool.runtime.store.SqliteBlockStore;
import dev.tidepool.runtime.twins.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Opens a {@link Pond} on a folder.
 *
 * <pre>{@code
 * try (Pond pond = Tidepool.open(Path.of("data"))) {
 *   pond.register(new WorkpieceFish()).spawn("4711").observe(System.out::println);
 * }
 * }</pre>
 */
public final class Tidepool {
  private Tidepool() {}

  /** A node on its own, with the default settings. The folder is made if need be. */
  public static Pond open(Path folder) {
    return builder(folder).open();
  }

  public static Builder builder(Path folder) {
    return new Builder(folder);
  }

  /** A bad setting is refused by the call that makes it. */
  public static final class Builder {
    private final Path folder;
    private Settings settings = Settings.DEFAULTS;
    private @Nullable ClassicActorSystemProvider actorSystem;
    private @Nullable SwarmKey swarmKey;
    private @Nullable Path swarmKeyFile;
    private @Nullable HostPort listen;
    private final List<HostPort> peers = new ArrayList<>();
    private boolean onlyNamedPeers;
    private Consumer<String> onListening = address -> {};

    private Builder(Path folder) {
      this.folder = requireNonNull(folder);
    }

    /** Stamped on this pond's events. The default is {@code dev.tidepool.app}. */
    public Builder appId(String appId) {
      settings = settings.withAppId(appId);
      return this;
    }

    /** How long an unobserved twin stays awake after it was last asked. The default is 30 s. */
    public Builder sleepAfter(Duration idle) {
      settings = settings.withSleepAfter(idle);
      return this;
    }

    /** How long one call to a reducer or command may take before it fails. The default is 10 s. */
    public Builder reducerTimeout(Duration limit) {
      settings = settings.withReducerTimeout(limit);
      return this;
    }

    /**
     * Runs the twins in this system, typed or classic, instead of in one of the pond's own. Closing
     * the pond leaves the system running, and terminating the system closes the pond.
     */
    public Builder actorSystem(ClassicActorSystemProvider system) {
      actorSystem = requireNonNull(system);
      return this;
    }

    /**
     * The secret that this node shares with its swarm. {@link #listen} and {@link #peer} need it.
     */
    public Builder swarmKey(SwarmKey key) {
      swarmKey = requireNonNull(key);
      swarmKeyFile = null;
      return this;
    }

    /**
     * Takes the swarm key from a file, now and within a second of each change, so that it can be
     * rotated while the node runs. While the file is missing or broken, the last key stays in use.
     *
     * @throws UncheckedIOException if the file cannot be read now
     * @throws IllegalArgumentException if it holds no key now
     */
    public Builder swarmKeyFile(Path file) {
      try {
        swarmKey = SwarmKey.readFrom(file);
      } catch (IOException e) {
        throw new UncheckedIOException(
            "Cannot read the swarm key in " + file + ". Copy that file from another node.", e);
      }
      swarmKeyFile = file;
      return this;
    }

    /**
     * Lets other nodes dial this one at a UDP address, such as {@code "0.0.0.0:4001"}. With port 0
     * the system chooses one, and {@link #onListening} tells which.
     */
    public Builder listen(String hostAndPort) {
      listen = HostPort.toListenOn(hostAndPort);
      return this;
    }

    /**
     * Adds a node through which to join the swarm. One is enough: this node learns the others, and
     * remembers them. Events flow both ways, so that node need not name this one. Nothing waits for
     * it to be there.
     */
    public Builder peer(String hostAndPort) {
      peers.add(HostPort.toDial(hostAndPort));
      return this;
    }

    /**
     * Keeps a link to each {@link #peer}, and dials no other node. By default a node learns the
     * others from its peers and from the local network, and chooses its links among them.
     */
    public Builder onlyNamedPeers() {
      onlyNamedPeers = true;
      return this;
    }

    /** What the swarm's status calls this node. The default is the start of its id. */
    public Builder name(String name) {
      settings = settings.withEnrolment(enrolment -> enrolment.named(name));
      return this;
    }

    /**
     * Puts nodes on the roster by their {@link #name}, before they have joined. Nothing settles
     * until they have, so what they write beforehand cannot break the horizon.
     */
    public Builder expect(String... names) {
      settings = settings.withEnrolment(enrolment -> enrolment.expecting(List.of(names)));
      return this;
    }

    /** Refuses to publish. In return, this node never holds the horizon back while it is away. */
    public Builder readOnly() {
      settings = settings.withEnrolment(Enrolment::onlyReading);
      return this;
    }

    /**
     * Is given the bound {@link #listen} address as {@code host:port}, before {@link #open}
     * returns.
     */
    public Builder onListening(Consumer<String> callback) {
      onListening = requireNonNull(callback);
      return this;
    }

    /**
     * Opens the pond.
     *
     * @throws StorageException if the folder is in use, of a newer format, damaged or not writable
     * @throws IllegalStateException if there is a peer or an address to listen on, but no swarm key
     * @throws UncheckedIOException if the address cannot be listened on
     */
    public Pond open() {
      SwarmSettings swarmSettings = swarmSettings();
      if (swarmSettings != null) CipherWarmUp.begin();
      var opened = new Closer();
      try {
        DataFolder data = DataFolder.claim(folder);
        opened.add(data::close);
        SqliteBlockStore store = SqliteBlockStore.open(data.resolve("log.db"));
        opened.add(store::close);
        var host = new AkkaHost(actorSystem, data.resolve("snapshots.db"));
        opened.add(host::close);
        var node =
            new Node(
                host,
                EventLog.open(store, host.random()),
                swarmKey == null ? settings : settings.withEnrolment(Enrolment::joiningSwarm));
        var mark = new EndMark(data.resolve("log.end"));
        opened.add(mark::close);
        mark.compare(node.log().end(), node.problems());
        node.writer().onCommit((position, events) -> mark.set(position + events.size()));
        new Scrub(node.log(), node.problems()).keepChecking(host);
        DiskWatch.start(data, host, node.problems());
        if (swarmSettings != null) {
          AeronSwarm swarm =
              AeronSwarm.start(data.resolve("aeron"), swarmSettings, node.membership());
          opened.add(swarm::close);
          node.beforeClose(swarm::close);
          node.joined(swarm.view());
          if (listen != null) onListening.accept(swarm.address().toString());
        }
        node.afterClose(opened::closeAll);
        host.beforeSystemEnds(node::close);
        return node;
      } catch (RuntimeException | Error e) {
        opened.closeAll();
        throw e;
      }
    }

    private @Nullable SwarmSettings swarmSettings() {
      if (listen == null && peers.isEmpty()) return null;
      if (swarmKey == null) {
        throw new IllegalStateException(
            "A node that listens or has peers needs a swarm key. Make one with SwarmKey.generate(),"
                + " and pass that same key to swarmKey() on every node.");
      }
      return new SwarmSettings(swarmKey, swarmKeyFile, listen, peers, onlyNamedPeers);
    }
  }

  /** Closes parts in the reverse of their opening, even if one of them fails to. */
  private static final class Closer {
    private final Deque<Runnable> parts = new ArrayDeque<>();

    void add(Runnable close) {
      parts.push(close);
    }

    void closeAll() {
      if (parts.isEmpty()) return;
      try {
        parts.pop().run();
      } finally {
        closeAll();
      }
    }
  }
}
