package dev.tidepool.benchmarks.loops;

import static java.util.Objects.requireNonNull;

import dev.tidepool.runtime.host.Clock;
import dev.tidepool.runtime.security.Call;
import dev.tidepool.runtime.security.Surroundings;
import dev.tidepool.runtime.security.SwarmKey;
import dev.tidepool.runtime.security.Tunnel;
import dev.tidepool.runtime.security.Tunnels;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.Queue;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** A full datagram through a tunnel whose two ends share no socket, only a queue. */
@State(Scope.Thread)
public class TunnelLoops {
  private static final InetSocketAddress ADDRESS =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);

  private final byte[] datagram = new byte[1_184];
  private final SwarmKey key = SwarmKey.generate();
  private final Queue<byte[]> wire = new ArrayDeque<>();
  private final Tunnels caller = end();
  private final Tunnels answerer = end();
  private final Tunnel tunnel = shakeHands();

  private Tunnels end() {
    var world =
        new Surroundings(
            Clock.SYSTEM,
            new SecureRandom(),
            () -> key,
            (bytes, to) -> wire.add(bytes),
            System.err::println);
    return new Tunnels(world, true, () -> true);
  }

  private Tunnel shakeHands() {
    Call call = caller.call(ADDRESS);
    while (!wire.isEmpty()) {
      answerer.receive(wire.remove(), ADDRESS);
      caller.receive(wire.remove(), ADDRESS);
    }
    return requireNonNull(call.tunnel());
  }

  @Benchmark
  public byte[] seal() {
    tunnel.send(datagram);
    return wire.remove();
  }

  @Benchmark
  public byte[] sealAndOpen() {
    return requireNonNull(answerer.receive(seal(), ADDRESS));
  }
}
