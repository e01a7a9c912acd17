package dev.tidepool.node.lan;

import static dev.tidepool.node.processes.NodeProcess.start;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidepool.node.processes.NodeProcess;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import org.junit.jupiter.api.Test;

class MdnsTest extends OnLan {
  /** A DNS header with one question, the service's name, and the type PTR in the class IN. */
  private static final byte[] WHO_IS_THERE =
      ("\0\1\0\0\0\1\0\0\0\0\0\0" + "\11_tidepool\4_udp\5local\0" + "\0\14\0\1").getBytes(US_ASCII);

  @Test
  void aQueryToAnotherOfTheMachinesAddressesGetsNoAnswer() throws IOException {
    Host asked = host("lathe");
    NodeProcess lathe = listenerOn(asked);
    NodeProcess saw = listenerOn(host("saw"));
    start(lathe, saw);
    exchange(1, lathe, saw);
    asked.exec("ip address add %s/24 dev eth0".formatted(SPARE_IP));

    try (var socket = new DatagramSocket()) {
      socket.setSoTimeout(1_000);
      var to = new InetSocketAddress(SPARE_IP, 5353);
      // A new responder answers nothing for its first seconds.
      for (int second = 0; second < 6; second++) {
        socket.send(new DatagramPacket(WHO_IS_THERE, WHO_IS_THERE.length, to));
        assertThatThrownBy(() -> socket.receive(new DatagramPacket(new byte[1], 1)))
            .isInstanceOf(SocketTimeoutException.class);
      }
    }
  }
}
