package dev.tidepool.runtime.aeron;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.SocketAddress;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands between one dialler and one listener as a NAT would, records all, and loses some. */
final class Tap implements AutoCloseable {
  final ByteArrayOutputStream recording = new ByteArrayOutputStream();
  final AtomicInteger dropped = new AtomicInteger();
  volatile double loss;
  volatile int longestDatagram;

  private final DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());
  private final Thread thread;

  Tap(HostPort listener) throws IOException {
    thread = new Thread(() -> pass(listener.resolve()));
    thread.start();
  }

  HostPort address() {
    return new HostPort("127.0.0.1", socket.getLocalPort());
  }

  private void pass(SocketAddress listener) {
    var random = new Random(1);
    SocketAddress dialler = listener;
    try {
      while (true) {
        var packet = new DatagramPacket(new byte[2048], 2048);
        socket.receive(packet);
        recording.write(packet.getData(), 0, packet.getLength());
        longestDatagram = Math.max(longestDatagram, packet.getLength());
        boolean outward = !packet.getSocketAddress().equals(listener);
        if (outward) dialler = packet.getSocketAddress();
        packet.setSocketAddress(outward ? listener : dialler);
        if (random.nextDouble() < loss) dropped.incrementAndGet();
        else socket.send(packet);
      }
    } catch (IOException e) {
      if (!socket.isClosed()) throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws InterruptedException {
    socket.close();
    thread.join();
  }
}
