package dev.tidepool.runtime.aeron;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** A node's one UDP socket. It outlives the driver, so the port stays the same. */
final class SwarmSocket implements AutoCloseable {
  /** All peers share it. The system may grant less. */
  private static final int RECEIVE_BUFFER_BYTES = 2 << 20;

  private final DatagramChannel channel;
  private final Selector selector;
  private final HostPort address;

  private SwarmSocket(DatagramChannel channel, @Nullable InetSocketAddress local)
      throws IOException {
    this.channel = channel;
    channel.setOption(StandardSocketOptions.SO_RCVBUF, RECEIVE_BUFFER_BYTES);
    channel.bind(local).configureBlocking(false);
    var bound = (InetSocketAddress) channel.getLocalAddress();
    // The JDK would report 0.0.0.0 as the IPv6 wildcard.
    address =
        HostPort.of(
            local == null ? bound : new InetSocketAddress(local.getAddress(), bound.getPort()));
    selector = Selector.open();
    channel.register(selector, SelectionKey.OP_READ);
  }

  /** Without an address, it takes any free port. */
  static SwarmSocket bind(@Nullable HostPort listen) {
    DatagramChannel channel = null;
    try {
      InetSocketAddress local = listen == null ? null : listen.resolve();
      if (local != null && local.isUnresolved()) throw new UnknownHostException("Unknown host");
      channel = DatagramChannel.open();
      return new SwarmSocket(channel, local);
    } catch (IOException e) {
      CloseHelper.quietClose(channel);
      throw new UncheckedIOException(
          "Cannot listen on UDP %s: %s. Choose a free port on one of this machine's addresses."
              .formatted(listen == null ? "at all" : listen, e.getMessage()),
          e);
    }
  }

  DatagramChannel channel() {
    return channel;
  }

  HostPort address() {
    return address;
  }

  /** Sleeps until a datagram is there, {@link #wake} is called or the time is up. */
  void await(long millis) {
    try {
      selector.select(ready -> {}, millis);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Safe from any thread, also after closing. */
  synchronized void wake() {
    if (selector.isOpen()) selector.wakeup();
  }

  @Override
  public synchronized void close() {
    CloseHelper.closeAll(selector, channel);
  }
}
