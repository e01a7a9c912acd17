package dev.tidepool.runtime.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DamagedDatagramsTest {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final int COPIES = 100;

  /** Mostly the stack trace of a failed decryption. */
  private static final int MAX_BYTES_PER_COPY = 32 << 10;

  /** Each datagram of a call comes after damaged copies of itself, and after noise. */
  @Property(seed = "1", tries = 30)
  void s9_damageIsDroppedCheaplyAndChangesNothing(@ForAll long seed) {
    var random = new Random(seed);
    SwarmKey key = random.nextBoolean() ? SwarmKey.generate() : SwarmKey.generate().beginRotation();
    var device = new End(1, key);
    var hub = new End(2, key);
    Call call = device.tunnels.call(hub.address);
    for (int turn = 0; turn < 2; turn++) {
      carryAfterDamage(device, hub, random);
      carryAfterDamage(hub, device, random);
    }
    assertThat(call.refusal()).isNull();
    assertThat(hub.problems).isEmpty();

    String text = "x".repeat(1 + random.nextInt(1_000));
    call.tunnel().send(text.getBytes(UTF_8));
    assertThat(carryAfterDamage(device, hub, random)).containsExactly(text);
    hub.tunnels.nextAnswered().send(text.getBytes(UTF_8));
    assertThat(carryAfterDamage(hub, device, random)).containsExactly(text);
  }

  /** Anybody can mend a checksum, so the proofs must hold without it. */
  @Property(seed = "1", tries = 300)
  void s9_anAlteredOfferOrAcceptanceGivesTheCallerNoTunnel(
      @ForAll long seed, @ForAll boolean altersOffer) {
    var random = new Random(seed);
    SwarmKey key = SwarmKey.generate();
    var device = new End(1, key);
    var hub = new End(2, key);
    Call call = device.tunnels.call(hub.address);
    device.carryTo(hub);
    hub.carryTo(device);
    if (altersOffer) alter(device.outbox, random);
    device.carryTo(hub);
    if (!altersOffer) alter(hub.outbox, random);
    hub.carryTo(device);
    assertThat(call.tunnel()).isNull();
  }

  static byte[] withChecksum(byte[] greeting) {
    int end = greeting.length - Integer.BYTES;
    if (end < 0) return greeting;
    var crc = new CRC32C();
    crc.update(greeting, 0, end);
    return ByteBuffer.wrap(greeting).putInt(end, (int) crc.getValue()).array();
  }

  private static void alter(Queue<byte[]> outbox, Random random) {
    byte[] genuine = outbox.remove();
    outbox.add(
        Stream.generate(() -> withChecksum(Damage.to(genuine, random)))
            .filter(altered -> !Arrays.equals(altered, genuine))
            .findFirst()
            .orElseThrow());
  }

  private static List<String> carryAfterDamage(End from, End to, Random random) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < COPIES; i++) {
      byte[] noise = new byte[random.nextInt(100)];
      random.nextBytes(noise);
      assertThat(to.tunnels.receive(noise, from.address)).isNull();
      assertThat(to.tunnels.receive(Damage.to(from.outbox.element(), random), from.address))
          .isNull();
    }
    assertThat(THREADS.getCurrentThreadAllocatedBytes() - before)
        .isLessThan((long) COPIES * MAX_BYTES_PER_COPY);
    assertThat(to.outbox).isEmpty();
    assertThat(to.tunnels.nextAnswered()).isNull();
    return from.carryTo(to);
  }
}
