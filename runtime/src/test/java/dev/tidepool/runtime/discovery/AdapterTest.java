package dev.tidepool.runtime.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The addresses are only compared. Nothing is sent. */
class AdapterTest {
  private static final List<Adapter> MACHINE =
      List.of(
          new Adapter(true, true, true, ips("127.0.0.1 ::1 192.0.2.99")),
          new Adapter(true, true, false, ips("fe80::1 2001:db8::1 192.0.2.1 192.0.2.2")),
          new Adapter(true, true, false, ips("169.254.0.7")),
          new Adapter(true, true, false, ips("fe80::2")),
          new Adapter(false, true, false, ips("198.51.100.1")),
          new Adapter(true, false, false, ips("203.0.113.1")));

  @ParameterizedTest
  @CsvSource({
    "0.0.0.0, 192.0.2.1 169.254.0.7",
    "::, 192.0.2.1 2001:db8::1 169.254.0.7",
    "192.0.2.2, 192.0.2.2",
    "2001:db8::1, 2001:db8::1"
  })
  void aNodeAnnouncesItselfWhereItListens(String listening, String announced) {
    assertThat(Adapter.addressesToAnnounce(ips(listening).get(0), MACHINE))
        .isEqualTo(ips(announced));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "127.0.0.1",
        "::1",
        "192.0.2.99",
        "fe80::1",
        "198.51.100.1",
        "203.0.113.1",
        "192.0.2.3"
      })
  void neverOnLoopbackNorWhereNobodyCouldHearOrAnswer(String listening) {
    assertThat(Adapter.addressesToAnnounce(ips(listening).get(0), MACHINE)).isEmpty();
  }

  private static List<InetAddress> ips(String words) {
    return Stream.of(words.split(" "))
        .map(ip -> new InetSocketAddress(ip, 0).getAddress())
        .toList();
  }
}
