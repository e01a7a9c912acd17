package dev.tidepool.node.processes;

import static dev.tidepool.node.processes.NodeProcess.start;
import static dev.tidepool.node.processes.Production.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidepool.node.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Two real processes on loopback. Each test leaves them running and in agreement. */
class ProcessFaultsTest {
  private static final Production production = new Production();
  @TempDir static Path home;
  private static NodeProcess office;
  private static NodeProcess press;

  @BeforeAll
  static void startBoth() {
    Run.tidepool("keygen", home.resolve("swarm.key").toString());
    office = node("office", "office");
    start(office);
    office.with("--listen", office.swarmAddress());
    press = device("press", "press");
    start(press);
    production.publish(press, 10);
    production.awaitAgreement(office, press);
  }

  @AfterAll
  static void stopBoth() {
    office.close();
    if (press != null) press.close();
  }

  @Test
  void l1AKillWhilePublishingAndReplicatingLosesNothing() {
    String id = press.id();
    try (var one = new Chore(Duration.ofMillis(10), () -> production.publish(press, 20));
        var other = new Chore(Duration.ofMillis(10), () -> production.publish(office, 20))) {
      for (NodeProcess victim : List.of(press, office)) {
        awaitMoreSteps();
        victim.kill();
      }
    }
    start(office, press);

    production.awaitAgreement(office, press);
    assertThat(press.id()).isEqualTo(id);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void l4ANodeThatCannotWriteSaysSoReadsOnAndCatchesUpByItself() throws IOException {
    List<String> before = Production.held(press, "case");
    press.limitFilesTo("1");
    try {
      assertThatThrownBy(() -> production.publish(press, 1)).hasMessageContaining("disk is full");
      production.publish(office, 10);
      assertThat(office.run("sync", "--timeout", "0.5").err()).contains("press lacks 10 events");
      assertThat(press.health()).isEqualTo(503);
      assertThat(press.ok("status")).contains("disk is full");
      assertThat(Production.held(press, "case")).isEqualTo(before);
    } finally {
      press.limitFilesTo("unlimited");
    }

    production.awaitAgreement(office, press);
    assertThat(Production.held(press, "case")).hasSize(before.size() + 10);
    assertThat(press.health()).isEqualTo(200);
    production.publish(press, 1);
    production.awaitAgreement(office, press);
    Production.awaitSettled(office, press);
  }

  @Test
  void s7APausedProcessIsMissedAndThenSyncsByItself() {
    String id = press.id();
    press.pause();
    try {
      production.publish(office, 10);
      await().atMost(PATIENCE).until(() -> office.reachOf(id).equals("unreachable"));
      assertThat(office.swarm().at("/horizon/heldBackBy").findValuesAsText("name"))
          .contains("press");
      assertThat(office.run("sync", "--timeout", "0.1").status()).isEqualTo(1);
    } finally {
      press.resume();
    }
    production.publish(press, 10);

    office.ok("sync");
    production.awaitAgreement(office, press);
    Production.awaitSettled(office, press);
  }

  @Test
  void s1ARestoredNodeThatPublishesAloneKeepsTheOldAndTheNew() {
    String id = press.id();
    press.ok("backup", home.resolve("monday").toString());
    int backedUp = Production.held(press, "case").size();
    production.publish(press, 10);
    // A node that stops gives its peers its last events, and these are nowhere else from now on.
    press.stop();
    office.pause();
    try {
      press = device("press", "monday");
      start(press);
      production.publish(press, 5);
      assertThat(Production.held(press, "case")).hasSize(backedUp + 5);
    } finally {
      office.resume();
    }

    production.awaitAgreement(office, press);
    assertThat(press.id()).isEqualTo(id);
  }

  @Test
  void s2OfTwoCopiesThatWriteTheLaterTakesANewId() {
    String id = press.id();
    press.ok("backup", home.resolve("copy").toString());
    try (NodeProcess copy = device("copy", "copy")) {
      office.pause();
      press.pause();
      try {
        start(copy);
        assertThat(copy.id()).isEqualTo(id);
        production.publish(copy, 10);
      } finally {
        office.resume();
        press.resume();
      }
      production.publish(press, 10);

      await().atMost(PATIENCE).until(() -> !copy.id().equals(id));
      production.publish(copy, 10);
      production.awaitAgreement(office, press, copy);
      assertThat(press.id()).isEqualTo(id);
      Production.awaitSettled(office, press, copy);
      office.ok("retire", "copy");
    }
  }

  @Test
  void s2AWipedDeviceIsANewNodeAndItsOldSelfHoldsTheHorizonUntilRetired() {
    String oldId = press.id();
    press.kill();
    press = device("press", "wiped");
    start(press);
    production.publish(press, 10);
    production.awaitAgreement(office, press);
    await().atMost(PATIENCE).until(() -> office.reachOf(oldId).equals("unreachable"));
    await()
        .atMost(PATIENCE)
        .until(
            () ->
                office
                    .swarm()
                    .at("/horizon/heldBackBy")
                    .findValuesAsText("id")
                    .equals(List.of(oldId)));
    assertThat(Production.isSettled(office)).isFalse();

    assertThat(office.ok("retire", "press")).contains(oldId.substring(0, 8));

    Production.awaitSettled(office, press);
  }

  @Test
  void s9StatusNamesAWrongKeyAndNothingCrosses() {
    String otherKey = home.resolve("other.key").toString();
    Run.tidepool("keygen", otherKey);
    try (NodeProcess stranger = device("stranger", "stranger").with("--key", otherKey)) {
      start(stranger);
      new Production().publish(stranger, 1);

      for (NodeProcess node : List.of(stranger, office)) {
        await()
            .atMost(PATIENCE)
            .untilAsserted(() -> assertThat(node.ok("status")).contains("another swarm key"));
      }
      assertThat(Production.held(stranger, "case")).containsExactly("stranger-0");
      assertThat(Production.held(office, "case")).doesNotContain("stranger-0");
    }
  }

  private static void awaitMoreSteps() {
    int before = production.acknowledged();
    await().atMost(PATIENCE).until(() -> production.acknowledged() > before + 300);
  }

  private static NodeProcess device(String name, String folder) {
    return node(name, folder).with("--peer", office.swarmAddress());
  }

  private static NodeProcess node(String name, String folder) {
    return new NodeProcess(name, home.resolve(folder))
        .with("--key", home.resolve("swarm.key").toString())
        .with("--listen", "127.0.0.1:0");
  }
}
