package dev.tidepool.runtime.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.tidepool.Formerly;
import dev.tidepool.Tag;
import dev.tidepool.Tags;
import dev.tidepool.Where;
import dev.tidepool.runtime.fixtures.Device;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class PayloadsTest {
  enum Result {
    GOOD,
    NEEDS_REWORK,
    @JsonProperty("Bin")
    SCRAP
  }

  sealed interface Step {}

  sealed interface Quality extends Step {}

  record Machined(String machine, Result result) implements Step {
    public boolean isGood() {
      return result == Result.GOOD;
    }
  }

  record CycleDone() implements Step {}

  @JsonTypeName("qc-passed")
  record Passed(@JsonProperty("by_whom") String inspector) implements Quality {}

  @Formerly("weighed")
  record Measured(@JsonAlias("weight") int grams, Optional<String> scale) implements Quality {}

  record Everything(
      Instant at,
      Duration took,
      LocalDate day,
      OffsetDateTime local,
      ZonedDateTime zoned,
      UUID id,
      BigDecimal price,
      Map<Result, List<Step>> steps,
      Set<String> names,
      float ratio) {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
  @JsonSubTypes(@JsonSubTypes.Type(value = Annotated.class, name = "a"))
  interface Open {}

  record Annotated(int n) implements Open {}

  interface Unsealed {}

  record Stray() implements Unsealed {}

  sealed interface Clashing {}

  record Typed(String type) implements Clashing {}

  @Test
  void recordsNeedNoAnnotations() throws IOException {
    assertThat(json(new Machined("m1", Result.GOOD)))
        .isEqualTo("{\"type\":\"machined\",\"machine\":\"m1\",\"result\":\"good\"}");
    assertThat(json(new CycleDone())).isEqualTo("{\"type\":\"cycleDone\"}");
  }

  @Test
  void jacksonsAnnotationsAreHonoured() throws Exception {
    assertThat(json(new Passed("ana"))).isEqualTo("{\"type\":\"qc-passed\",\"by_whom\":\"ana\"}");
    assertThat(json(Result.SCRAP)).isEqualTo("\"Bin\"");
    assertThat(json(new Annotated(1))).isEqualTo("{\"kind\":\"a\",\"n\":1}");
    assertThat(read(Open.class, new Annotated(1))).isEqualTo(new Annotated(1));
  }

  @Test
  void commonTypesComeBackEqual() throws Exception {
    var value =
        new Everything(
            Instant.parse("2027-01-04T10:00:00.123456789Z"),
            Duration.ofMillis(1_500),
            LocalDate.of(2027, 1, 4),
            OffsetDateTime.parse("2027-01-04T10:00+05:30"),
            ZonedDateTime.parse("2027-01-04T10:00+01:00[Europe/Berlin]"),
            new UUID(1, 2),
            new BigDecimal("1.10"),
            Map.of(Result.NEEDS_REWORK, List.of(new CycleDone(), new Passed(null))),
            Set.of("a"),
            0.1f);
    assertThat(read(Everything.class, value)).isEqualTo(value);
    assertThat(json(value))
        .contains(
            "\"2027-01-04T10:00:00.123456789Z\"",
            "\"00000000-0000-0001-0000-000000000002\"",
            "needs_rework");
  }

  @Test
  void t3_extraFieldsAreFineAndARenamedTypeReadsItsHistory() throws Exception {
    assertThat(read(Step.class, Map.of("result", "GOOD", "extra", List.of(1), "type", "machined")))
        .isEqualTo(new Machined(null, Result.GOOD));
    assertThat(read(Step.class, Map.of("type", "weighed", "weight", 5)))
        .isEqualTo(new Measured(5, Optional.empty()));
  }

  @Test
  void t3_noValueIsMadeUp() {
    assertThatThrownBy(() -> read(Step.class, Map.of("type", "measured")))
        .hasMessageContaining("grams");
    assertThatThrownBy(() -> read(Step.class, Map.of("type", "measured", "grams", 1.5)))
        .hasMessageContaining("grams");
    assertThatThrownBy(() -> read(Step.class, Map.of("type", "measured", "grams", "")))
        .hasMessageContaining("grams");
    assertThatThrownBy(() -> read(Step.class, Map.of("type", "machined", "result", 1)))
        .hasMessageContaining("result");
    assertThatThrownBy(() -> read(Machined.class, new CycleDone()))
        .hasMessageContaining("cycleDone");
  }

  @Test
  void aTypeThatCouldNotBeReadBackIsRefusedBeforeItIsStored() {
    assertThatThrownBy(() -> Payloads.draft("app", Tag.of("t", Unsealed.class).event(new Stray())))
        .hasMessageContaining("Make it sealed");
    assertThatThrownBy(() -> Payloads.encode(new Typed("x")))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("component named \"type\"");
    assertThatThrownBy(() -> Payloads.encode(new Object()))
        .hasMessageContaining("Cannot encode a java.lang.Object");
  }

  record Slot(int row) {}

  record Rack(Map<Slot, String> parts) {}

  record Holder(List<Unsealed> things) {}

  sealed interface Outcome {}

  interface Pay {
    record Failed() implements Outcome {}
  }

  interface Ship {
    record Failed() implements Outcome {}
  }

  record Report(Optional<Outcome> outcome) {}

  static class Base {
    int id;
  }

  static final class Derived extends Base {
    final int more;

    Derived(int more) {
      this.more = more;
    }
  }

  @Test
  void soIsOneWithAPartThatCouldNot() {
    assertThatThrownBy(() -> Payloads.encode(new Rack(Map.of())))
        .hasMessageContainingAll("Slot", "key of a map");
    assertThatThrownBy(() -> Payloads.encode(new Holder(List.of())))
        .hasMessageContainingAll("Unsealed", "Make it sealed");
    assertThatThrownBy(() -> Payloads.encode(new Report(Optional.empty())))
        .hasMessageContainingAll("Pay$Failed", "Ship$Failed");
    assertThatThrownBy(() -> Payloads.draft("app", Tag.of("t", Base.class).event(new Derived(1))))
        .hasMessageContaining("would come back as");
    assertThatThrownBy(
            () -> Payloads.draft("app", Tag.of("t", Derived.class).event(new Derived(1))))
        .hasMessageContaining("could not be read back");
  }

  @Test
  void aMemberOfASealedTypeKeepsItsNameWhereverItStands() throws IOException {
    assertThat(json(Map.of("last", List.of(new CycleDone()))))
        .isEqualTo("{\"last\":[{\"type\":\"cycleDone\"}]}");
  }

  @Test
  void eachAlternativeIsReadAsItsOwnType() throws Exception {
    Decoder<Object> decoder =
        Decoder.of(
            Where.anyOf(Tag.of("step", Step.class), Tag.of("open", Open.class)), event -> false);
    assertThat(decoder.decode(new Device("d").write(1, Tags.named("open").event(new Annotated(2)))))
        .isEqualTo(new Annotated(2));
    assertThat(decoder.read(new Device("d").write(1, Tags.named("step").event(new Annotated(2)))))
        .isEmpty();
  }

  private static String json(Object payload) throws IOException {
    return Payloads.CBOR.readTree(Payloads.encode(payload)).toString();
  }

  private static <T> T read(Class<T> type, Object payload) throws Decoder.Unreadable {
    return Decoder.of(Tag.of("t", type), event -> false)
        .decode(new Device("d").write(1, Tags.named("t").event(payload)));
  }
}
