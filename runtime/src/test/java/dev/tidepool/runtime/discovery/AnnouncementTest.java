package dev.tidepool.runtime.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.runtime.security.SwarmKey;
import java.util.HashMap;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AnnouncementTest {
  private final Announcement press = new Announcement("press", "192.0.2.1:4001");
  private final SwarmKey old = SwarmKey.generate();
  private final SwarmKey both = old.beginRotation();
  private final SwarmKey next = both.finishRotation();

  @Test
  void isHeardByWhoeverHasASecretInCommon() {
    for (SwarmKey single : List.of(old, next)) {
      assertThat(Announcement.read(press.properties(both)::get, single)).isEqualTo(press);
      assertThat(Announcement.read(press.properties(single)::get, both)).isEqualTo(press);
    }
    assertThat(Announcement.read(press.properties(old)::get, next)).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"node", "address", "proofs"})
  void isIgnoredIfAnyPartIsChangedOrMissing(String part) {
    var properties = new HashMap<>(press.properties(old));
    properties.put(part, properties.get(part).substring(1));
    assertThat(Announcement.read(properties::get, old)).isNull();
    properties.remove(part);
    assertThat(Announcement.read(properties::get, old)).isNull();
  }
}
