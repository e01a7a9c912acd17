package dev.tidepool.runtime.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.runtime.security.Greeting.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TunnelsTest {
  private static final byte[] HELLO = "hello".getBytes(UTF_8);

  private final SwarmKey key = SwarmKey.generate();
  private final End device = new End(1, key);
  private final End hub = new End(2, key);

  @Test
  void aCallerIsReportedOnlyOnceItHasUsedTheTunnel() {
    Tunnel tunnel = device.call(hub).tunnel();
    assertThat(hub.tunnels.nextAnswered()).isNull();
    tunnel.send(HELLO);
    tunnel.send(HELLO);
    assertThat(device.carryTo(hub)).containsExactly("hello", "hello");
    hub.tunnels.nextAnswered().send(HELLO);
    assertThat(hub.tunnels.nextAnswered()).isNull();
    assertThat(hub.carryTo(device)).containsExactly("hello");
  }

  @Test
  void s9_datagramsInAnyOrderOpenOnceEach() {
    Tunnel tunnel = device.call(hub).tunnel();
    var sent = IntStream.range(0, LinkCipher.WINDOW).mapToObj(String::valueOf).toList();
    for (int round = 0; round < 3; round++) {
      sent.forEach(text -> tunnel.send(text.getBytes(UTF_8)));
      var twiceAndAllBefore = new ArrayList<>(device.outbox);
      twiceAndAllBefore.addAll(device.everSent);
      Collections.shuffle(twiceAndAllBefore, new Random(round));
      device.outbox.clear();
      device.outbox.addAll(twiceAndAllBefore);
      assertThat(device.carryTo(hub)).hasSameSizeAs(sent).containsAll(sent);
    }
    assertThat(hub.problems).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10})
  void s9_aRecordingOfAWholeCallOpensNothingWhenPlayedAgain(int secondsLater) {
    Tunnel tunnel = device.call(hub).tunnel();
    tunnel.send(HELLO);
    tunnel.close();
    assertThat(device.carryTo(hub)).containsExactly("hello");
    assertThat(hub.tunnels.nextAnswered().isClosed()).isTrue();

    hub.pass(Duration.ofSeconds(secondsLater));
    device.outbox.addAll(device.everSent);
    assertThat(device.carryTo(hub)).isEmpty();
    assertThat(hub.tunnels.nextAnswered()).isNull();
  }

  @Test
  void anOfferIsGoodOnlyFromTheAddressThatWasChallengedAndNotForLong() {
    device.tunnels.call(hub.address);
    device.carryTo(hub);
    hub.carryTo(device);
    byte[] offer = device.outbox.remove();
    hub.tunnels.receive(offer, End.addressOf(3));
    hub.pass(Duration.ofSeconds(8));
    hub.tunnels.receive(offer, device.address);
    assertThat(hub.outbox)
        .extracting(reply -> Greeting.decode(reply).kind)
        .containsExactly(Kind.STALE, Kind.STALE);
  }

  @Test
  void aCopyOfTheCallerWithItsGeneratorInTheSameStateIsNotFooledByARecording() {
    int id = device.call(hub).tunnel().id();
    var copy = new End(1, key);
    copy.nowNanos++;
    Call call = copy.tunnels.call(hub.address);
    assertThat(Greeting.decode(copy.outbox.element()).id()).isEqualTo(id);
    hub.outbox.addAll(hub.everSent);
    hub.carryTo(copy);
    assertThat(call.tunnel()).isNull();
  }

  @Test
  void twoCopiesOfARunningMachineUseDifferentNonces() {
    Secret link = Secret.from(new Random(1));
    byte[] first = new LinkCipher(link, 7, true).seal(HELLO, 1_000);
    byte[] second = new LinkCipher(link, 7, true).seal(HELLO, 1_001);
    int tag = first.length - 16;
    assertThat(Arrays.copyOfRange(first, tag - HELLO.length, tag))
        .isNotEqualTo(Arrays.copyOfRange(second, tag - HELLO.length, tag));
    assertThat(new LinkCipher(link, 7, false).open(second)).isEqualTo(HELLO);
    assertThat(new LinkCipher(link, 7, true).open(second)).as("sent back").isNull();
  }

  @Test
  void theSwarmKeyAndARecordingDoNotGiveALinksKey() {
    Tunnel tunnel = device.call(hub).tunnel();
    tunnel.send(HELLO);
    Greeting offer = Greeting.decode(device.everSent.get(1));
    Greeting accept = Greeting.decode(hub.everSent.get(1));
    Function<KeyExchange, byte[]> openWith =
        exchange -> {
          byte[] agreed = exchange.agreeWith(accept.publicKey());
          Secret link = Handshake.linkSecret(key.secrets().get(0), agreed, offer, accept);
          return new LinkCipher(link, tunnel.id(), false).open(device.outbox.element());
        };
    assertThat(openWith.apply(new KeyExchange(Secret.from(new Random(9))))).isNull();

    // The caller's generator gave the secret of its cookies, the id, and then the private key.
    var random = new Random(1);
    var sameWorld =
        new Surroundings(device, random, () -> key, (datagram, to) -> true, problem -> {});
    sameWorld.freshSecret();
    assertThat(random.nextInt()).isEqualTo(tunnel.id());
    assertThat(openWith.apply(new KeyExchange(sameWorld.freshSecret()))).isEqualTo(HELLO);
  }

  @Test
  void keysAreExchangedAsInRfc7748() {
    HexFormat hex = HexFormat.of();
    var alice =
        new KeyExchange(
            new Secret(
                hex.parseHex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a")));
    assertThat(hex.formatHex(alice.publicKey()))
        .isEqualTo("8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a");
    assertThat(
            hex.formatHex(
                alice.agreeWith(
                    hex.parseHex(
                        "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f"))))
        .isEqualTo("4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742");
    assertThat(alice.agreeWith(new byte[KeyExchange.BYTES])).isNull();
  }

  @Test
  void anotherVersionIsNamedByBothEnds() {
    Call call = device.tunnels.call(hub.address);
    hub.tunnels.receive(inVersion2(device.outbox.remove()), device.address);
    device.tunnels.receive(inVersion2(hub.outbox.remove()), hub.address);
    assertThat(hub.problems).singleElement().asString().contains("version 2", "version 1");
    assertThat(call.refusal()).contains("version 2", "version 1");
  }

  @Test
  void s9_strangersTakeNoPlaceGetLessThanTheySendAndFillNoLog() {
    SwarmKey wrong = SwarmKey.generate();
    for (int i = 0; i < Reception.MAX_TUNNELS + 1; i++) {
      var stranger = new End(10 + i, wrong);
      hub.everSent.clear();
      assertThat(stranger.call(hub).refusal()).contains("another swarm key");
      for (int turn = 0; turn < 2; turn++) {
        assertThat(hub.everSent.get(turn))
            .hasSizeLessThanOrEqualTo(stranger.everSent.get(turn).length);
      }
    }
    assertThat(hub.problems).hasSize(10);
    assertThat(device.call(hub).tunnel()).isNotNull();
  }

  @Test
  void pastTheLimitCallersAreToldSoUntilSilentOnesHaveTimedOut() {
    for (int i = 0; i < Reception.MAX_TUNNELS; i++)
      assertThat(device.call(hub).tunnel()).isNotNull();
    assertThat(device.call(hub).refusal()).contains("all the links that it takes");
    hub.pass(Duration.ofSeconds(4));
    assertThat(device.call(hub).tunnel()).isNotNull();
  }

  @Test
  void aTunnelEndsWhenItsSecretIsWithdrawnAndNotBefore() {
    Tunnel underOld = device.call(hub).tunnel();
    hub.key = key.beginRotation();
    assertThat(device.call(hub).tunnel()).isNotNull();
    device.key = hub.key;
    Tunnel underNew = device.call(hub).tunnel();
    hub.pass(Duration.ofSeconds(1));
    assertThat(hub.outbox).isEmpty();

    hub.key = hub.key.finishRotation();
    hub.pass(Duration.ofSeconds(1));
    hub.carryTo(device);
    assertThat(underOld.isClosed()).isTrue();
    assertThat(underNew.isClosed()).isFalse();
    assertThat(device.call(hub).tunnel()).isNotNull();
    assertThat(new End(3, key).call(hub).tunnel()).isNull();
  }

  private static byte[] inVersion2(byte[] greeting) {
    greeting[1] = 2;
    return DamagedDatagramsTest.withChecksum(greeting);
  }
}
