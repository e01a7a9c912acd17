package dev.tidepool.runtime.folding;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.AbstractList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SharedListTest {
  private static final class Texts extends AbstractList<String> {
    private final String text = "fixed";

    @Override
    public String get(int index) {
      throw new AssertionError("The list of " + text + " texts was walked.");
    }

    @Override
    public int size() {
      return 1;
    }
  }

  private static final class Builders extends AbstractList<String> {
    private final StringBuilder text = new StringBuilder();

    @Override
    public String get(int index) {
      return text.toString();
    }

    @Override
    public int size() {
      return 1;
    }
  }

  private record State(List<String> items) {}

  @Test
  void aListWhoseFieldsCannotChangeIsNotWalked() {
    var state = new State(new Texts());
    assertThat(StateDigest.ofMutableParts(state)).isEqualTo(StateDigest.ofMutableParts(state));
  }

  @Test
  void aListWithAFieldThatCanChangeIsStillWatched() {
    var list = new Builders();
    var state = new State(list);
    long before = StateDigest.ofMutableParts(state);
    list.text.append("changed");
    assertThat(StateDigest.ofMutableParts(state)).isNotEqualTo(before);
  }
}
