package dev.tidepool.runtime;

import static java.util.Objects.requireNonNull;

import akka.actor.ClassicActorSystemProvider;
import dev.tidepool.Pond;
import dev.tidepool.runtime.actors.AkkaHost;
import dev.tidepool.runtime.log.EventLog;
import dev.tidepool.runtime.pond.Node;
import dev.tidepool.runtime.store.DataFolder;
import dev.tidepool.runtime.store.SqliteBlockStore;
import dev.tidepool.runtime.twins.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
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
     * Opens the pond.
     *
     * @throws StorageException if the folder is in use, of a newer format, damaged or not writable
     */
    public Pond open() {
      var opened = new Closer();
      try {
        DataFolder data = DataFolder.claim(folder);
        opened.add(data::close);
        SqliteBlockStore store = SqliteBlockStore.open(data.resolve("log.db"));
        opened.add(store::close);
        var host = new AkkaHost(actorSystem, data.resolve("snapshots.db"));
        opened.add(host::close);
        var node = new Node(host, EventLog.open(store, host.random()), settings);
        node.afterClose(opened::closeAll);
        host.beforeSystemEnds(node::close);
        return node;
      } catch (RuntimeException | Error e) {
        opened.closeAll();
        throw e;
      }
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
