package dev.tidepool.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.DurableConsumer;
import dev.tidepool.Tag;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ConsumersTest {
  private static final Tag<Integer> PART = Tag.of("part", Integer.class);

  private final Simulation plant = Simulation.withSeed(3).start("office", "mill", "lathe");

  @ParameterizedTest
  @EnumSource
  void q3_aSlowExporterAPowerCutAndALateEventLoseNothing(DurableConsumer.Kind kind) {
    var consumer =
        kind == DurableConsumer.Kind.SETTLED
            ? DurableConsumer.ofSettled("export", PART)
            : DurableConsumer.ofArrivals("export", PART);
    var atOffice = new ArrayList<String>();
    var atMill = new ArrayList<String>();
    plant.pond("mill").consumers().start(consumer, delivery -> atMill.add(delivery.id()));
    var written = new ArrayList<String>();
    plant.cutOff("lathe");
    written.add(publish("lathe", 0));
    for (int part = 1; part <= 50; part++) written.add(publish("mill", part));
    plant.runFor(Duration.ofSeconds(5));
    if (kind == DurableConsumer.Kind.SETTLED) {
      assertThat(atMill).isEmpty();
      plant.heal();
    }

    SimulatedNode office = plant.node("office");
    office.run(
        pond ->
            pond.consumers()
                .start(
                    consumer,
                    delivery -> {
                      // One thread runs all nodes, so the cut cannot stop the turn in which it
                      // happens.
                      if (!office.isRunning()) return;
                      plant.runFor(Duration.ofMillis(30));
                      atOffice.add(delivery.id());
                      if (atOffice.size() == 23) office.cutPower();
                    }));
    plant.runFor(Duration.ofSeconds(20));
    assertThat(atOffice).hasSize(23);
    office.start();
    plant.heal().runFor(Duration.ofSeconds(20));

    assertThat(atMill).containsExactlyInAnyOrderElementsOf(written);
    assertThat(new HashSet<>(atOffice)).containsExactlyInAnyOrderElementsOf(written);
    assertThat(atOffice.size() - written.size()).as("repeats").isBetween(1, 8);
    if (kind == DurableConsumer.Kind.SETTLED)
      assertThat(atOffice.stream().distinct()).isEqualTo(written).isEqualTo(atMill);
    else assertThat(atMill).endsWith(written.get(0));
  }

  @Test
  void pausesBetweenRetriesDoubleUpToTheLongest() {
    var attempts = new ArrayList<Instant>();
    plant
        .pond("mill")
        .consumers()
        .start(
            DurableConsumer.ofArrivals("export", PART)
                .retryingAfter(Duration.ofSeconds(1), Duration.ofSeconds(5)),
            delivery -> {
              attempts.add(plant.now());
              if (attempts.size() < 6) throw new IOException("down");
            });
    publish("mill", 1);
    plant.runFor(Duration.ofMinutes(1));
    assertThat(attempts)
        .extracting(at -> Duration.between(attempts.get(0), at).toSeconds())
        .containsExactly(0L, 1L, 3L, 7L, 12L, 17L);
  }

  private String publish(String node, int part) {
    return plant.pond(node).publish(PART, part).join().eventId();
  }
}
