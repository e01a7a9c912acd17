package dev.tidepool.runtime.aeron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostPortTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"127.0.0.1:4001", "press-7.local:1", "[::1]:65535", "[fe80::1%eth0]:4001"})
  void printsAsItWasWritten(String address) {
    assertThat(HostPort.toDial(address)).hasToString(address);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "host",
        ":4001",
        "host:0",
        "host:65536",
        "::1:4001",
        "udp://host:1",
        "a|mtu=8:1"
      })
  void refusesWhatCannotBeDialled(String address) {
    assertThatThrownBy(() -> HostPort.toDial(address))
        .hasMessageContainingAll(address, "HOST:PORT");
  }
}
