package dev.tidepool.node.lan;

import static dev.tidepool.node.processes.Production.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidepool.node.processes.Chore;
import dev.tidepool.node.processes.NodeProcess;
import dev.tidepool.node.processes.Production;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Five nodes publish without a rest, while the network and the processes fail at random. */
class StormTest extends OnLan {
  private static final String[] NAMES = {"mill", "press", "robot", "packer", "office"};
  private static final int GUSTS = 3;

  private final List<Host> hosts = new ArrayList<>();
  private final List<NodeProcess> nodes = new ArrayList<>();
  private final List<Witness> witnesses = new ArrayList<>();

  @Test
  void nothingIsLostAndNoSettledStateEverChanges() throws Exception {
    long seed = Long.getLong("seed", new Random().nextInt(1_000_000));
    System.out.println("Seed " + seed + ". To draw the same faults again: .ci/lan -Dseed=" + seed);
    NodeProcess[] all = startAll();
    var storm = new Storm(seed, hosts, nodes);

    var chores = new ArrayList<Chore>();
    try {
      for (Witness witness : witnesses) {
        chores.add(new Chore(Duration.ofMillis(200), () -> production.publish(witness.node, 1)));
        chores.add(new Chore(Duration.ofMillis(800), witness::look));
      }
      for (int gust = 0; gust < GUSTS; gust++) {
        awaitHorizonPassingNow();
        storm.round();
        if (gust == Math.floorMod(seed, GUSTS)) storm.longPause();
        else storm.round();
      }
      awaitHorizonPassingNow();
    } finally {
      System.out.println("Datagrams dropped and signals sent: " + storm.fired());
      chores.forEach(Chore::close);
    }

    assertThat(storm.fired()).containsOnlyKeys(Storm.Fault.values()).doesNotContainValue(0L);
    production.awaitAgreement(all);
    Production.awaitSettled(all);
    witnesses.forEach(this::judge);
    // The very check that the settled states passed must catch the current ones.
    assertThat(witnesses).anyMatch(witness -> !Witness.contradictions(witness.current).isEmpty());
  }

  private NodeProcess[] startAll() throws IOException {
    for (String name : NAMES) {
      Host host = host(name);
      // Named in advance, so that no node's first events come from before it joined.
      NodeProcess node = listenerOn(host).with("--expect", NAMES);
      if (!hosts.isEmpty()) node.with("--peer", hosts.get(hosts.size() - 1).swarmAddress());
      hosts.add(host);
      nodes.add(node);
      witnesses.add(new Witness(node));
    }
    NodeProcess[] all = nodes.toArray(NodeProcess[]::new);
    NodeProcess.start(all);
    return all;
  }

  /** So states settle between the faults, and later faults have something to contradict. */
  private void awaitHorizonPassingNow() {
    long nowMicros = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    for (Witness witness : witnesses) {
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(witness.horizon())
                      .as("the horizon of %s", witness.node.swarm())
                      .isGreaterThan(nowMicros));
    }
  }

  private void judge(Witness witness) {
    NodeProcess node = witness.node;
    witness.look();
    for (int id = 0; id < Production.CASES; id++) {
      witness.settled.get(id).add(Production.held(node, "case:" + id));
    }
    int advances = witness.settled.stream().mapToInt(Sightings::advances).sum();
    int timeTravels = Witness.contradictions(witness.current).size();
    System.out.printf(
        "%s holds all %d acknowledged events. Settled states were seen to advance %d times, and current ones to change their past %d times.%n",
        node, production.acknowledged(), advances, timeTravels);

    assertThat(Witness.contradictions(witness.settled)).as("settled states of %s", node).isEmpty();
    assertThat(witness.faults).as("the horizon of %s", node).isEmpty();
    assertThat(advances)
        .as("advances on %s", node)
        .isGreaterThanOrEqualTo(GUSTS * Production.CASES);
  }
}
