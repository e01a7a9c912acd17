package dev.tidepool.runtime.aeron;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.runtime.security.SwarmKey;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SwarmSettingsTest {
  @ParameterizedTest
  @CsvSource({
    "0.0.0.0:4001, true, false, true",
    "192.0.2.7:4001, true, false, true",
    "192.0.2.7:4001, true, true, false",
    "0.0.0.0:4001, false, false, false",
    "127.0.0.1:4001, true, false, false",
    "[::1]:4001, true, false, false"
  })
  void mdnsIsForNodesThatListenOnANetworkAndChooseTheirPeers(
      String bound, boolean listens, boolean onlyNamed, boolean expected) {
    HostPort address = HostPort.toListenOn(bound);
    var settings =
        new SwarmSettings(
            SwarmKey.generate(), null, listens ? address : null, List.of(), onlyNamed);
    assertThat(settings.usesMdnsAt(address)).isEqualTo(expected);
  }
}
