package dev.tidepool.twins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidepool.twins.Case.Step;
import dev.tidepool.twins.CaseEvent.Performed;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CaseFishTest {
  private final Story<Case, CaseEvent> order = new Story<>(new CaseFish());

  @Property(tries = 200, seed = "1")
  void theRouteIsTheStepsSortedByTimeWithTiesInLogOrder(
      @ForAll List<@IntRange(min = -20, max = 20) Integer> seconds) {
    var story = new Story<>(new CaseFish());
    var expected = new ArrayList<Step>();
    for (int second : seconds) {
      var step = new Step("step " + expected.size(), "saw", Instant.ofEpochSecond(second));
      expected.add(step);
      story.then(new Performed(step.activity(), step.device(), step.time()));
    }
    expected.sort(Comparator.comparing(Step::time));
    assertThat(story.state().route()).isEqualTo(expected).hasSameHashCodeAs(expected);
    assertThat(new Case(expected)).isEqualTo(story.state());
  }

  @Test
  void anExactRepeatIsAStepOfItsOwnAndEarlierStatesStayAsTheyWere() {
    var cut = new Performed("cut", "saw", Instant.EPOCH);
    Case before = order.then(cut).state();
    assertThat(order.then(cut).state().route()).hasSize(2);
    assertThat(before.route()).containsExactly(new Step("cut", "saw", Instant.EPOCH));
    assertThatThrownBy(() -> before.route().remove(0))
        .isInstanceOf(UnsupportedOperationException.class);
  }

  /** A tree that did not keep its balance would overflow the stack. */
  @ParameterizedTest
  @ValueSource(ints = {1, -1, 0})
  void aLongRouteMayComeInRisingFallingOrEqualTimes(int direction) {
    for (long i = 0; i < 50_000; i++) {
      order.then(new Performed("cut", "saw", Instant.ofEpochSecond(i * direction)));
    }
    assertThat(order.state().route())
        .hasSize(50_000)
        .isSortedAccordingTo(Comparator.comparing(Step::time));
  }
}
