package dev.tidepool.runtime.aql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidepool.Answer;
import dev.tidepool.Aql;
import dev.tidepool.OffsetMap;
import dev.tidepool.QueryFailedException;
import dev.tidepool.Selection;
import dev.tidepool.Subscription;
import dev.tidepool.Tag;
import dev.tidepool.Where;
import dev.tidepool.runtime.fixtures.PondFixture;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class JavaApiTest extends PondFixture {
  record Move(String part, long delta) {}

  private static final Tag<Move> STOCK = Tag.of("stock", Move.class);

  @Test
  void parametersAreValuesAndResultsAreRecords() {
    String id = "x' | allEvents --`";
    pond.publish(STOCK.withId(id), new Move(id, -7)).join();
    pond.publish(STOCK.withId("y"), new Move("y", 2)).join();
    var one =
        Aql.of(
            "FROM `stock:{id}` FILTER _.part = id SELECT {part: id, delta: _.delta + 2}",
            Move.class);
    assertThat(pond.query(one.with("id", id))).containsExactly(new Move(id, -5));
    var some = Aql.of("FROM what & TIME > since LIMIT n SELECT _.part", String.class);
    assertThat(pond.query(some.with("what", STOCK).with("since", Instant.EPOCH).with("n", 1)))
        .containsExactly(id);
    assertThatThrownBy(() -> pond.query(one.with("di", id))).hasMessageContaining("'di'");
  }

  @Test
  void aTextThatIsAskedAgainTakesItsNewParameters() {
    for (int delta = 1; delta <= 3; delta++) pond.publish(STOCK, new Move("a", delta)).join();
    var above = Aql.of("FROM 'stock' FILTER _.delta > n SELECT _.delta", Long.class);
    var first = Aql.of("FROM 'stock' LIMIT n SELECT _.delta", Long.class);
    assertThat(pond.query(above.with("n", 1))).containsExactly(2L, 3L);
    assertThat(pond.query(above.with("n", 2))).containsExactly(3L);
    assertThat(pond.answers(above)).hasSize(3).allMatch(Answer.Warning.class::isInstance);
    assertThat(pond.query(first.with("n", 1))).containsExactly(1L);
    assertThat(pond.query(first.with("n", 2))).containsExactly(1L, 2L);
  }

  @Test
  void aWarningIsNeverDropped() {
    var query = Aql.of("FROM [1.5, NULL, 2]", Long.class);
    assertThat(pond.answers(query).map(answer -> answer instanceof Answer.Warning))
        .containsExactly(true, false, false);
    assertThatThrownBy(() -> pond.query(query).forEach(value -> {}))
        .isInstanceOf(QueryFailedException.class);
  }

  @Test
  void aSubscriptionShowsRetractionsAndEndsWithThePond() {
    var seen = new CopyOnWriteArrayList<Answer<Long>>();
    Subscription live =
        pond.subscribe(Aql.of("FROM 'stock' AGGREGATE SUM(1) ?? 0", Long.class), seen::add);
    pond.publish(STOCK, new Move("a", 1)).join();
    await().until(() -> seen.size() == 4);
    assertThat(seen)
        .containsExactly(
            new Answer.Result<>(0L, Optional.empty()),
            new Answer.CaughtUp<>(OffsetMap.EMPTY),
            new Answer.Retraction<>(0L, Optional.empty()),
            new Answer.Result<>(1L, Optional.empty()));
    pond.close();
    live.done().join();
  }

  @Test
  void aWherePrintsAsTextThatParsesBack() {
    Selection key = new Selection.KeyBound(Selection.Side.ABOVE, 12, pond.nodeId() + "-3");
    for (Where<Move> where :
        List.<Where<Move>>of(
            Where.none(),
            Where.allEvents().as(Move.class),
            STOCK.withId("it's"),
            STOCK.and(Where.none()),
            Where.of(Move.class, new Selection.Or(List.of(key))),
            STOCK
                .withId("1")
                .or(STOCK.local())
                .fromApp("a.b")
                .since(Instant.ofEpochSecond(5, 1_000))
                .before(Instant.MAX))) {
      assertThat(Where.parse(where.toString(), Move.class)).isEqualTo(where);
    }
    assertThatThrownBy(() -> Where.parse("'a' & TIME > 1D ago"))
        .hasMessageContaining("move with the clock");
    assertThatThrownBy(() -> Where.parse("appId(me)")).hasMessageContaining("Name the app");
  }
}
