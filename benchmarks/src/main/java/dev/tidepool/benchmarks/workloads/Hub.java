package dev.tidepool.benchmarks.workloads;

import dev.tidepool.Pond;
import dev.tidepool.benchmarks.harness.Bench;
import dev.tidepool.benchmarks.harness.Child;
import dev.tidepool.runtime.Tidepool;
import dev.tidepool.runtime.security.SwarmKey;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/** A node on loopback that others dial. */
record Hub(Pond pond, Invitation invitation) implements AutoCloseable {
  record Invitation(String keyFile, String address) {
    Pond join(Path folder) throws IOException {
      return Tidepool.builder(folder)
          .swarmKey(SwarmKey.readFrom(Path.of(keyFile)))
          .peer(address)
          .open();
    }
  }

  static Path newKeyFile(Bench bench) throws IOException {
    Path file = bench.newFolder().resolve("swarm.key");
    SwarmKey.generate().writeTo(file);
    return file;
  }

  static Hub open(Bench bench) throws IOException {
    Path keyFile = newKeyFile(bench);
    var address = new CompletableFuture<String>();
    Pond pond =
        Tidepool.builder(bench.newFolder())
            .swarmKey(SwarmKey.readFrom(keyFile))
            .listen("127.0.0.1:0")
            .onListening(address::complete)
            .open();
    return new Hub(pond, new Invitation(keyFile.toString(), address.join()));
  }

  /** Starts a process whose {@code main} calls {@link #joinFrom} and {@link #eventsIn}. */
  Child invite(Class<?> main, Path folder, int events) throws IOException {
    return Child.java(
        main,
        invitation.keyFile(),
        invitation.address(),
        folder.toString(),
        String.valueOf(events));
  }

  /** How many events the invited process should expect. */
  static int eventsIn(String[] args) {
    return Integer.parseInt(args[3]);
  }

  static Pond joinFrom(String[] args) throws IOException {
    return new Invitation(args[0], args[1]).join(Path.of(args[2]));
  }

  @Override
  public void close() {
    pond.close();
  }
}
