package dev.tidepool.runtime.aeron;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.runtime.aeron.Loopback.Station;
import dev.tidepool.runtime.replication.Transport;
import dev.tidepool.runtime.security.SwarmKey;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AeronTransportTest {
  private final Random random = new Random(1);
  private Loopback net;
  private Station hub;

  @BeforeEach
  void start(@TempDir Path folder) {
    net = new Loopback(folder);
    hub = net.start();
  }

  @AfterEach
  void stop() {
    net.close();
  }

  @Test
  void linksFollowTheDirectory() {
    net.names.put("hub", completedFuture(hub.address().resolve()));
    Station device = net.start("hub:04001", "no address");
    net.runUntilTalking(hub, device);
    assertThat(device.links.get(0).dialled()).isEqualTo("hub:04001");
    assertThat(device.links.get(0).address()).isEqualTo(hub.address().toString());
    assertThat(hub.links.get(0).dialled()).isNull();
    assertThat(hub.links.get(0).address()).isEqualTo(device.address().toString());
    assertThat(device.problems.incidents()).singleElement().asString().contains("no address");

    device.dial();
    assertThat(net.runUntil(() -> hub.links.isEmpty() && device.links.isEmpty()))
        .isLessThan(ofMillis(100));
    net.runUntil(() -> hub.linkFiles() + device.linkFiles() == 0);
    assertThat(hub.linksEver).isEqualTo(1);
  }

  @Test
  void aNodeMayDialItself() {
    hub.dial(hub.address());
    net.runUntil(() -> hub.links.size() == 2);
  }

  @Test
  void aLastMessageArrivesBeforeItsLinkEnds() {
    Station device = net.start(hub.address());
    net.runUntil(() -> !hub.links.isEmpty() && !device.links.isEmpty());
    device.onWork =
        () ->
            device.links.forEach(
                link -> {
                  link.send(new byte[Transport.MAX_MESSAGE_BYTES]);
                  link.close();
                });
    net.runUntil(hub.links::isEmpty);
    assertThat(hub.received).hasSize(1);
  }

  @Test
  void learnedAddressesThatNeverAnswerCostNoFileAndNoWordInTheLog() {
    hub.peersAreNamed = false;
    List<HostPort> dead = deadAddresses(10);
    for (int i = 0; i < 20; i++) {
      hub.dial(dead.get(0), dead.get(1 + i % 9), "unknown:1");
      net.runFor(ofMillis(500));
      assertThat(hub.linkFiles()).isZero();
    }
    assertThat(hub.problems.incidents()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {300, 1_500, 2_900, 3_200, 60_000})
  void s3_aLinkWorksAgainWithinASecondOfTheNetworksReturn(int outageMillis) {
    Tap tap = net.tapTo(hub);
    Station device = net.start(tap.address());
    net.runUntilTalking(hub, device);
    tap.loss = 1;
    net.runFor(ofMillis(outageMillis));
    tap.loss = 0;
    assertThat(net.runUntilTalking(hub, device)).isLessThan(ofSeconds(1));
  }

  @Test
  void s3_aPeerThatWasKilledIsLinkedAgainBeforeItsOldLinkTimesOut() {
    Station device = net.start(hub.address());
    net.runUntilTalking(hub, device);
    hub.kill();
    assertThat(net.runUntilTalking(net.startAt(hub.address()), device)).isLessThan(ofMillis(1_500));
    assertThat(device.links).hasSize(1);
  }

  @Test
  void s4_aLinkThatWorksOneWayOnlyEndsAtBothEnds() {
    Tap tap = net.tapTo(hub);
    Station device = net.start(tap.address());
    net.runUntilTalking(hub, device);
    tap.cutOutward = true;
    assertThat(net.runUntil(() -> hub.links.isEmpty() && device.links.isEmpty()))
        .isLessThan(ofSeconds(4));
  }

  @Test
  void s6_deadPeersAndNamesThatHangOrDoNotResolveHoldUpNoOtherAndAreNamed() {
    net.names.put("hanging", new CompletableFuture<>());
    List<HostPort> dead = deadAddresses(20);
    Station device = net.start();
    device.dial(
        Stream.concat(dead.stream(), Stream.of("hanging:1", "unknown:1", hub.address())).toArray());
    assertThat(net.runUntilTalking(hub, device)).isLessThan(ofMillis(300));

    net.runFor(ofSeconds(70));
    assertThat(device.linkFiles()).isEqualTo(2);
    assertThat(device.problems.incidents())
        .hasSize(22)
        .anyMatch(incident -> incident.startsWith("Cannot find the address of peer hanging:1."))
        .anyMatch(incident -> incident.startsWith("Cannot find the address of peer unknown:1."))
        .anyMatch(
            incident -> incident.startsWith("No answer from peer " + dead.get(0) + ". Check"));
  }

  @Test
  void s7_eitherSideMayBePaused() {
    Station device = net.start(hub.address());
    for (Station sleeper : List.of(hub, device)) {
      net.runUntilTalking(hub, device);
      sleeper.paused = true;
      net.runFor(ofSeconds(30));
      sleeper.paused = false;
      net.runUntil(sleeper.links::isEmpty);
      assertThat(net.runUntilTalking(hub, device)).isLessThan(ofSeconds(1));
    }
  }

  @Test
  void aLongPauseIsReportedInOneSentence() {
    net.runUntilTalking(hub, net.start(hub.address()));
    hub.paused = true;
    net.runFor(ofSeconds(30));
    hub.paused = false;
    net.runFor(ofSeconds(1));
    assertThat(hub.problems.incidents())
        .containsExactly("This process was paused for over 9 s, so its links start afresh.");
  }

  @Test
  void s7_stepsOfTheWallClockGoUnnoticed() {
    Station device = net.start(hub.address());
    for (int hours : new int[] {0, 1, -1}) {
      net.wallOffsetMicros = TimeUnit.HOURS.toMicros(hours);
      net.runFor(ofSeconds(4));
      net.runUntilTalking(hub, device);
    }
    assertThat(List.of(hub, device))
        .allMatch(each -> each.linksEver == 1 && each.problems.incidents().isEmpty());
  }

  @Test
  void s7_aDiallerWhoseAddressChangesKeepsItsLink() {
    Tap tap = net.tapTo(hub);
    Station device = net.start(tap.address());
    net.runUntilTalking(hub, device);
    tap.changeOuterAddress();
    net.runFor(ofSeconds(4));
    net.runUntilTalking(hub, device);
    assertThat(hub.linksEver).isEqualTo(1);
    assertThat(hub.links.get(0).address()).isEqualTo(tap.outerAddress().toString());
  }

  @Test
  void s7_aListenerWhoseAddressChangesIsFoundByItsName() {
    Tap oldAddress = net.tapTo(hub);
    net.names.put("hub", completedFuture(oldAddress.address().resolve()));
    Station device = net.start("hub:1");
    net.runUntilTalking(hub, device);
    oldAddress.loss = 1;
    net.runFor(ofSeconds(1));
    net.names.put("hub", completedFuture(hub.address().resolve()));
    assertThat(net.runUntilTalking(hub, device)).isLessThan(ofSeconds(3));
  }

  @Test
  void s9_aWrongKeyGetsNoLinkAndNoFileAndBothNodesKeepSayingWhy() {
    Station stranger = net.start(hub.address());
    stranger.key = SwarmKey.generate();
    net.runFor(ofSeconds(70));
    for (Station each : List.of(hub, stranger)) {
      assertThat(each.problems.incidents())
          .singleElement()
          .asString()
          .contains("127.0.0.1", "another swarm key");
      assertThat(each.linksEver).isZero();
      assertThat(each.linkFiles()).isZero();
    }
    stranger.key = net.key;
    assertThat(net.runUntilTalking(hub, stranger)).isLessThan(ofSeconds(3));
  }

  @Test
  void s9_damagedCutAndRepeatedDatagramsChangeNoMessageAndBreakNoLink() {
    Tap tap = net.tapTo(hub);
    tap.damage = 0.3;
    Station device = net.start(tap.address());
    exchange(device, 200);
    assertThat(tap.damaged).hasValueGreaterThan(300);
    for (Station each : List.of(hub, device)) {
      assertThat(each.problems.incidents()).singleElement().asString().contains("damaged");
      assertThat(each.linksEver).isEqualTo(1);
      assertThat(each.linkFiles()).isEqualTo(2);
    }
  }

  @Test
  void s10_aSlowLossyNarrowPathThroughNatCarriesAllOnOneLink() {
    Tap tap = net.tapTo(hub);
    tap.loss = 0.2;
    tap.delay = ofMillis(50);
    Station device = net.start(tap.address());
    assertThat(exchange(device, 200)).isLessThan(ofSeconds(25));
    net.runFor(ofMinutes(1));
    assertThat(tap.dropped).hasValueGreaterThan(300);
    assertThat(tap.longestDatagram).isBetween(Driver.MTU, Tap.MAX_DATAGRAM_BYTES);
    assertThat(List.of(hub, device))
        .allMatch(each -> each.linksEver == 1 && each.links.size() == 1);
  }

  @Test
  void l4_aFullDiskRefusesNewLinksAndKeepsTheOld() {
    Station device = net.start(hub.address());
    net.runUntilTalking(hub, device);
    hub.usableBytes = 0;
    Station late = net.start(hub.address());
    Station full = net.start(device.address());
    full.usableBytes = 0;
    late.dial(hub.address(), full.address());
    net.runFor(ofSeconds(4));
    net.runUntilTalking(hub, device);
    assertThat(hub.linksEver).isEqualTo(1);
    assertThat(late.problems.incidents()).singleElement().asString().contains("disk is full");
    for (Station each : List.of(hub, full)) {
      assertThat(each.problems.incidents()).singleElement().asString().contains("too full");
      each.usableBytes = Long.MAX_VALUE;
    }
    net.runUntil(() -> late.links.size() == 2 && full.links.size() == 2);
  }

  /** Sends the largest messages both ways, and returns how long they took to arrive intact. */
  private Duration exchange(Station device, int count) {
    var messages = new ArrayList<ByteBuffer>();
    for (int i = 0; i < count; i++) {
      byte[] message = new byte[Transport.MAX_MESSAGE_BYTES];
      random.nextBytes(message);
      messages.add(ByteBuffer.wrap(message));
      hub.toSend.add(message);
      device.toSend.add(message);
    }
    Duration took =
        net.runUntil(() -> hub.received.size() >= count && device.received.size() >= count);
    assertThat(hub.received).isEqualTo(messages);
    assertThat(device.received).isEqualTo(messages);
    return took;
  }

  /** Sockets of this test that take datagrams and never answer. */
  private List<HostPort> deadAddresses(int count) {
    return Stream.generate(net::start)
        .limit(count)
        .map(
            station -> {
              station.paused = true;
              return station.address();
            })
        .toList();
  }
}
