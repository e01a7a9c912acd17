package dev.tidepool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class WhereTest {
  private static final Tag<String> PART = Tag.of("part", String.class);
  private static final Tag<Integer> MACHINE = Tag.of("machine", Integer.class);

  @Test
  void anOwnerGivesTwoTagsAndAMentionOne() {
    assertThat(PART.withId("7").and(MACHINE.id("m1")).names())
        .containsExactly("part", "part:7", "machine:m1");
    assertThat(MACHINE.idIn(event("n-1", "a", "part", "machine:m:1"))).contains("m:1");
    assertThat(PART.idIn(event("n-1", "a", "part"))).isEmpty();
  }

  @Test
  void twoOwnersCanBeSelectedButNotPublished() {
    assertThat(PART.withId("7").and(MACHINE.withId("m1"))).isNotInstanceOf(Tags.class);
  }

  @Test
  void tagsAreASetInOneNormalForm() {
    assertThat(Tags.named("caf\u00e9", "cafe\u0301", "x", "x").names())
        .containsExactly("caf\u00e9", "x");
    assertThat(PART.withId("e\u0301")).isEqualTo(PART.withId("\u00e9"));
  }

  @Test
  void textThatCouldNotBeStoredIsRefused() {
    assertThatThrownBy(() -> Tag.of("", String.class)).hasMessage("A tag must not be empty.");
    assertThatThrownBy(() -> PART.withId("")).hasMessage("The id of a part must not be empty.");
    assertThatThrownBy(() -> PART.withId("\ud83d")).hasMessageContaining("surrogate");
    assertThatThrownBy(() -> PART.event("x").withKey("")).hasMessageContaining("idempotency key");
  }

  @Test
  void conditionsCombine() {
    Where<String> where = PART.withId("7").or(PART.withId("it's")).fromApp("line.one").local();
    assertThat(where)
        .hasToString("('part' & 'part:7' | 'part' & 'part:it''s') & appId(line.one) & isLocal");
    Selection selection = where.selection();
    assertThat(
            selection.matches(
                event("me-1", "line.one", "part", "part:7"), event -> event.isFrom("me")))
        .isTrue();
    assertThat(
            selection.matches(
                event("mel-1", "line.one", "part", "part:7"), event -> event.isFrom("me")))
        .isFalse();
    assertThat(
            selection.matches(
                event("me-1", "line.two", "part", "part:7"), event -> event.isFrom("me")))
        .isFalse();
    assertThat(selection.matches(event("me-1", "line.one", "part:7"), event -> event.isFrom("me")))
        .isFalse();
  }

  @Test
  void alternativesKeepTheirOwnTypes() {
    Where<Object> where = Where.anyOf(PART.withId("1"), MACHINE, PART.withId("2"));
    assertThat(where.branches())
        .<Class<?>>extracting(Where.Branch::type)
        .containsExactly(String.class, Integer.class);
  }

  private static Metadata event(String stream, String appId, String... tags) {
    return new Metadata(1, stream, 0, 1, appId, List.of(tags), null);
  }
}
