package dev.tidepool.runtime.aeron;

import dev.tidepool.runtime.security.Surroundings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.UnsupportedAddressTypeException;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** A node's one UDP socket. It outlives the driver, so the port stays the same. */
final class SwarmSocket implements Surroundings.Wire, AutoCloseable {
  /** All peers share it. The system may grant less. */
  private static final int RECEIVE_BUFFER_BYTES = 2 << 20;

  /** More than any node sends. Longer datagrams are cut, and then refused as damaged. */
  private static final int MAX_DATAGRAM_BYTES = 2048;

  /** Its bytes last until the next one is received. */
  record Arrival(ByteBuffer datagram, InetSocketAddress from) {}

  private final ByteBuffer incoming = ByteBuffer.allocateDirect(MAX_DATAGRAM_BYTES);
  private final boolean listening;
  private final DatagramChannel channel;
  private final Selector selector;
  private final HostPort address;

  private SwarmSocket(DatagramChannel channel, @Nullable InetSocketAddress local)
      throws IOException {
    this.channel = channel;
    listening = local != null;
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

  boolean isListening() {
    return listening;
  }

  @Override
  public boolean send(byte[] datagram, InetSocketAddress to) throws IOException {
    try {
      return channel.send(ByteBuffer.wrap(datagram), to) > 0;
    } catch (UnsupportedAddressTypeException e) {
      throw new IOException("This machine has no IPv6", e);
    }
  }

  /** Null if nothing is waiting. */
  @Nullable Arrival receive() {
    try {
      var from = (InetSocketAddress) channel.receive(incoming.clear());
      return from == null ? null : new Arrival(incoming.flip(), from);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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
