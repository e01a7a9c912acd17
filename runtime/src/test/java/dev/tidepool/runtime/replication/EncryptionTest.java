package dev.tidepool.runtime.replication;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.runtime.replication.TestNetwork.End;
import dev.tidepool.runtime.replication.TestNetwork.Node;
import dev.tidepool.runtime.store.MemoryBlockStore;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class EncryptionTest {
  private final SwarmKey key = SwarmKey.generate();
  private final TestNetwork network = new TestNetwork(1);
  private final Node a = network.start(new MemoryBlockStore(), key);
  private final Node b = network.start(new MemoryBlockStore(), key);

  @Test
  void aNodeWithAnotherKeyReadsAndWritesNothingAndLosesItsLink() {
    Node stranger = network.start(new MemoryBlockStore(), SwarmKey.generate());
    a.publish(1, 10);
    stranger.publish(2, 10);
    End link = network.link(a, stranger);
    network.runUntilQuiet();
    assertThat(a.events()).hasSize(1);
    assertThat(stranger.events()).hasSize(2);
    assertThat(link.up).isFalse();
    assertThat(network.problems)
        .isNotEmpty()
        .allMatch(problem -> problem.contains("another swarm key"));
  }

  @Test
  void anotherVersionIsNamedAsTheCause() {
    End link = network.link(a, b);
    b.listener.onMessage(link.far, new byte[] {0, Encryption.VERSION + 1});
    assertThat(network.problems).singleElement().asString().contains("version 2", "version 1");
  }

  @Test
  void damagedMessagesAreRefusedAndSentAgain() {
    End link = network.link(a, b);
    network.runUntilQuiet();
    link.onTheWay =
        message -> {
          int at = network.random.nextInt(message.length);
          byte[] flipped = message.clone();
          flipped[at] ^= (byte) (1 << network.random.nextInt(8));
          return List.of(message, message, flipped, Arrays.copyOf(message, at))
              .get(network.random.nextInt(4));
        };
    for (int i = 0; i < 300; i++) {
      a.publish(1, 10);
      network.runFor(Duration.ofMillis(10));
    }
    network.runUntilQuiet();
    assertThat(b.events()).hasSize(300).isEqualTo(a.events());
    assertThat(network.problems)
        .hasSizeGreaterThan(50)
        .allMatch(problem -> problem.startsWith("Refused"));
  }

  @Test
  void whatWasSealedForOneLinkAndDirectionOpensNowhereElse() {
    byte[] ours = {1};
    byte[] theirs = {2};
    byte[] plain = "machined".getBytes(UTF_8);
    var sender = new LinkCipher(key, ours, theirs);
    byte[] sealed = sender.seal(plain);

    assertThat(new LinkCipher(key, theirs, ours).open(sealed)).isEqualTo(plain);
    assertThat(sender.seal(plain)).isNotEqualTo(sealed);
    assertThat(sender.open(sealed)).isNull();
    assertThat(new LinkCipher(key, new byte[] {3}, ours).open(sealed)).isNull();
    assertThat(new LinkCipher(SwarmKey.generate(), theirs, ours).open(sealed)).isNull();
  }

  @Test
  void eachLinkHasKeysOfItsOwn() {
    var sent = new ArrayList<ByteBuffer>();
    for (int i = 0; i < 2; i++) {
      End link = network.link(a, b);
      link.onTheWay =
          message -> {
            sent.add(ByteBuffer.wrap(message));
            return message;
          };
      network.runUntilQuiet();
      link.close();
      network.runUntilQuiet();
    }
    assertThat(sent).hasSizeGreaterThan(4).doesNotHaveDuplicates();
  }
}
