package dev.tidepool.node.swarm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.FishType;
import dev.tidepool.Horizon;
import dev.tidepool.SwarmStatus;
import dev.tidepool.SwarmStatus.FishReport;
import dev.tidepool.SwarmStatus.Member;
import dev.tidepool.SwarmStatus.Reach;
import dev.tidepool.SwarmStatus.Role;
import dev.tidepool.node.http.Json;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StatusPageTest {
  @Test
  void itPointsOutWhereFishDiffer() {
    List<Member> members =
        List.of(
            member(
                "a",
                Role.WRITER,
                fish("mill", 1, "x", 0),
                fish("oven", 1, "x", 0),
                fish("saw", 1, "x", 0)),
            member(
                "b",
                Role.WRITER,
                fish("mill", 2, "y", 0),
                fish("oven", 1, "y", 3),
                fish("saw", 1, "x", 0)),
            member("c", Role.READ_ONLY, fish("mill", 1, "x", 0)),
            member("d", Role.RETIRED, fish("saw", 9, "z", 9)));

    assertThat(FishDifferences.among(members))
        .map(sentence -> sentence.substring(0, sentence.indexOf('.')))
        .containsExactly(
            "The fish \"mill\" has version 1 on a and c, but version 2 on b",
            "The fish \"oven\" has code x on a, but code y on b",
            "The fish \"oven\" could not read 3 events on b");
  }

  @Test
  void whatOtherNodesSayStaysTextAndFitsTheTerminal() {
    String hostile = "\u001b[2J\n\u202e";
    var member =
        new Member(
            "圧" + hostile,
            Optional.of(hostile),
            Role.WRITER,
            Reach.UNREACHABLE,
            List.of(hostile),
            12_345,
            Optional.of(Duration.ofMillis(-3_600_040)),
            Horizon.NONE,
            true,
            List.of(fish(hostile, 1, hostile, 1)),
            List.of(hostile + " long".repeat(40)));
    var status =
        new SwarmStatus(Horizon.NONE, List.of(member), 0, 0, Optional.empty(), List.of(hostile));

    List<String> lines =
        new StatusPage(Json.object().set("swarm", SwarmJson.of(status)), 120).lines();

    assertThat(lines).allMatch(line -> line.matches("[ -~圧]{0,120}"));
    assertThat(String.join("\n", lines))
        .contains("圧\\u001b[2J\\u000a\\u202e", "12,345  -3,600.0 s", "4 problems:");
  }

  @Test
  void ofThoseThatHoldTheHorizonBackItNamesTheSlowestAndTheAbsent() {
    List<Member> members =
        List.of(
            holder("a", Reach.SELF, 9),
            holder("b", Reach.LINKED, 1),
            holder("c", Reach.UNREACHABLE, 5));
    var status = new SwarmStatus(Horizon.NONE, members, 0, 0, Optional.empty(), List.of());
    assertThat(new StatusPage(Json.object().set("swarm", SwarmJson.of(status)), 120).lines())
        .contains("Settled  nothing yet, held back by b and c");
  }

  private static Member holder(String name, Reach reach, long promised) {
    return new Member(
        name,
        Optional.of(name),
        Role.WRITER,
        reach,
        List.of(),
        0,
        Optional.empty(),
        new Horizon(promised, 0),
        true,
        List.of(),
        List.of());
  }

  private static FishReport fish(String name, int version, String code, long skipped) {
    return new FishReport(FishType.of(name, version), code, skipped);
  }

  private static Member member(String name, Role role, FishReport... fish) {
    return new Member(
        name,
        Optional.of(name),
        role,
        Reach.LINKED,
        List.of(),
        0,
        Optional.empty(),
        Horizon.NONE,
        false,
        List.of(fish),
        List.of());
  }
}
