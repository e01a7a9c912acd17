package dev.tidepool.benchmarks.harness;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** Finds an address that is free now, as {@code host:port}. */
public final class Loopback {
  private static final String HOST = "127.0.0.1";

  private Loopback() {}

  public static String freeTcpAddress() throws IOException {
    try (var socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(HOST, 0));
      return HOST + ":" + socket.getLocalPort();
    }
  }
}
