package dev.tidepool.runtime.aql.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class RecentQueriesTest {
  private final RecentQueries recent = new RecentQueries();

  @Test
  void aPlanIsKeptForItsOwnAppOnly() {
    String text = "FROM appId(me)";
    assertThat(parse(text, "a.b", 1)).isSameAs(parse(text, "a.b", 2));
    assertThat(parse(text, "a.c", 1).plan()).isNotEqualTo(parse(text, "a.b", 1).plan());
  }

  @Test
  void agoCountsFromEachAsking() {
    String text = "FROM TIME > 1s ago";
    assertThat(parse(text, "a.b", 5_000_000).plan())
        .isNotEqualTo(parse(text, "a.b", 6_000_000).plan());
  }

  private ParsedQuery parse(String text, String appId, long nowMicros) {
    return recent.parse(text, new Caller(appId, OptionalLong.of(nowMicros), Map.of()));
  }
}
