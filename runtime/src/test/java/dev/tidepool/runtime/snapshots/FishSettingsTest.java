package dev.tidepool.runtime.snapshots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.LatestFish;
import dev.tidepool.Tag;
import dev.tidepool.runtime.fixtures.Ledger;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class FishSettingsTest {
  @SuppressWarnings("UnusedVariable") // Its fields are there to be read by reflection.
  private static final class Configured extends Ledger {
    final Object setting;
    final transient Object logger = System.getLogger("ledger");

    Configured(Object setting) {
      this.setting = setting;
    }
  }

  private record Limits(int low, List<String> names) {}

  @Test
  void t4_differentValuesAreToldApart() {
    List<Object> values =
        List.of(
            Pattern.compile("a"),
            Pattern.compile("b"),
            Pattern.compile("b", Pattern.CASE_INSENSITIVE),
            Locale.GERMAN,
            Locale.FRENCH,
            new Limits(1, List.of("a", "b")),
            new Limits(1, List.of("b", "a")),
            Map.of("x", 1),
            Map.of("x", 2),
            new int[] {1},
            new int[] {2},
            Tag.of("t", String.class));
    assertThat(values)
        .map(value -> FishSettings.of(new Configured(value)))
        .allMatch(settings -> settings.opaque().isEmpty())
        .extracting(FishSettings::description)
        .doesNotHaveDuplicates();
  }

  @Test
  void t4_aValueThatCannotBeToldFromAnotherIsNamed() {
    for (Object value :
        List.of((IntBinaryOperator) Math::max, Comparator.reverseOrder(), List.of(new Random()))) {
      assertThat(FishSettings.of(new Configured(value)).opaque())
          .containsExactly(Configured.class.getName() + ".setting");
    }
    assertThat(FishSettings.of(LatestFish.of("latest", Ledger.ACCOUNT::withId)).opaque()).isEmpty();
  }
}
