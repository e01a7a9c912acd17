package dev.tidepool.node.demo;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.concurrent.atomic.AtomicInteger;

/** Carries UDP between one caller and one port on loopback. While it is cut, all is lost. */
@SuppressWarnings("AddressSelection") // The nodes listen on this very address.
final class Cable implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";

  private final DatagramChannel socket =
      DatagramChannel.open().bind(new InetSocketAddress(LOOPBACK, 0));
  private final SocketAddress farEnd;
  private final AtomicInteger lost = new AtomicInteger();
  private volatile boolean cut;

  Cable(int toPort) throws IOException {
    farEnd = new InetSocketAddress(LOOPBACK, toPort);
    new Thread(this::carry, "cable").start();
  }

  int port() {
    return socket.socket().getLocalPort();
  }

  void cut() {
    cut = true;
  }

  /** Returns how many datagrams were lost. */
  int mend() {
    cut = false;
    return lost.get();
  }

  private void carry() {
    ByteBuffer datagram = ByteBuffer.allocate(2048);
    SocketAddress nearEnd = null;
    try {
      while (true) {
        SocketAddress from = socket.receive(datagram.clear());
        boolean outward = !from.equals(farEnd);
        if (outward) nearEnd = from;
        if (cut || nearEnd == null) lost.incrementAndGet();
        else socket.send(datagram.flip(), outward ? farEnd : nearEnd);
      }
    } catch (IOException e) {
      if (socket.isOpen()) throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    socket.socket().close();
  }
}
