package dev.tidepool.runtime.actors;

import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.ExtendedActorSystem;
import akka.actor.testkit.typed.javadsl.ActorTestKit;
import akka.actor.testkit.typed.javadsl.TestProbe;
import akka.actor.typed.ActorRef;
import akka.actor.typed.Props;
import akka.actor.typed.javadsl.Adapter;
import dev.tidepool.runtime.host.Mailbox;
import dev.tidepool.runtime.store.SnapshotFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ActorsTest {
  private static final ActorTestKit KIT = ActorTestKit.create();
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private final TestProbe<String> probe = KIT.createTestProbe();
  private final Mailbox.Receiver<String> echoUntilSleep =
      message -> {
        probe.ref().tell(message);
        return !message.equals("sleep");
      };

  @AfterAll
  static void stopKit() {
    KIT.shutdownTestKit();
  }

  @Test
  void aTwinActorHandsOnEachMessageAndStopsWhenItsReceiverSaysSo() {
    ActorRef<String> twin = KIT.spawn(new TwinActor<>(echoUntilSleep));
    twin.tell("poll");
    twin.tell("sleep");
    assertThat(probe.receiveSeveralMessages(2, PATIENCE)).containsExactly("poll", "sleep");
    probe.expectTerminated(twin, PATIENCE);
  }

  @Test
  void theNurseryDeliversWhatWasSentBeforeBirthInOrder() {
    ActorRef<Nursery.Command> nursery =
        KIT.spawn(Nursery.create(Props.empty(), () -> probe.ref().tell("stopped")));
    var address = new TwinActor<>(echoUntilSleep);
    List<String> messages = IntStream.range(0, 2_000).mapToObj(String::valueOf).toList();
    messages.subList(0, 10).forEach(address::tell);
    nursery.tell(new Nursery.Spawn(address, () -> {}));
    messages.subList(10, 2_000).forEach(address::tell);
    assertThat(probe.receiveSeveralMessages(2_000, PATIENCE)).isEqualTo(messages);

    nursery.tell(new Nursery.Stop());
    probe.expectMessage(PATIENCE, "stopped");
  }

  @Test
  void theSnapshotActorAnswersEachLoadWithItsOwnLatestSaveAndOutlivesAFailure(
      @TempDir Path folder) {
    var system = Adapter.toClassic(KIT.system());
    try (var file = new SnapshotFile(folder.resolve("snapshots.db"))) {
      SnapshotFiles.of(system).attach("pond", file, Runnable::run);
      var actor =
          Adapter.<SnapshotActor.Command>toTyped(
              ((ExtendedActorSystem) system)
                  .systemActorOf(SnapshotActor.create(SqliteSnapshotPlugin.ID), "snapshots"));
      var loads = new LinkedHashMap<String, CompletableFuture<Optional<byte[]>>>();
      actor.tell(new SnapshotActor.Save("pond|a", new byte[] {1}));
      actor.tell(new SnapshotActor.Save("pond|b", new byte[] {2}));
      actor.tell(new SnapshotActor.Save("pond|a", new byte[] {3}));
      for (String id : List.of("closed|a", "pond|none", "pond|a", "pond|b")) {
        actor.tell(
            new SnapshotActor.Load(
                id, loads.computeIfAbsent(id, unused -> new CompletableFuture<>())));
      }
      assertThat(loads.values())
          .extracting(load -> load.join().map(bytes -> (int) bytes[0]).orElse(0))
          .containsExactly(0, 0, 3, 2);
    }
  }
}
