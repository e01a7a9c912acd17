package dev.tidepool.node.client;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeOptionsTest {
  @ParameterizedTest
  @CsvSource({
    "127.0.0.1:4454, http",
    "localhost:1, http",
    "[::1]:4454, http",
    "https://localhost:4454/, https",
    "office.example:4454, https",
    "http://office.example:4454, https",
    "127.0.0.1.example:4454, https"
  })
  void onlyLoopbackGoesWithoutTls(String address, String scheme) {
    var options = new NodeOptions();
    options.node = address;
    assertThat(options.base()).hasScheme(scheme);
  }
}
