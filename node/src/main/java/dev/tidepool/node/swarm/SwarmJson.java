package dev.tidepool.node.swarm;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidepool.Horizon;
import dev.tidepool.HorizonBreak;
import dev.tidepool.SwarmStatus;
import dev.tidepool.SwarmStatus.FishReport;
import dev.tidepool.SwarmStatus.Member;
import dev.tidepool.node.http.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/** The swarm's status as the API gives it. What is not known is null. */
final class SwarmJson {
  private SwarmJson() {}

  static ObjectNode of(SwarmStatus status) {
    ObjectNode json = Json.object();
    ArrayNode nodes = json.putArray("nodes");
    status.members().forEach(member -> nodes.add(of(member)));
    ObjectNode horizon = of(status.horizon());
    ArrayNode holders = horizon.putArray("heldBackBy");
    status.holdingBack().forEach(member -> holders.add(identityOf(member)));
    json.set("horizon", horizon);
    json.put("behind", status.behind());
    json.putObject("breaks")
        .put("events", status.breaks())
        .set("last", status.lastBreak().map(SwarmJson::of).orElse(null));
    status.problems().forEach(json.putArray("problems")::add);
    FishDifferences.among(status.members()).forEach(json.putArray("fishDifferences")::add);
    return json;
  }

  static ObjectNode of(Member member) {
    ObjectNode json =
        identityOf(member)
            .put("role", word(member.role()))
            .put("reach", word(member.reach()))
            .put("lag", member.lag())
            .put("clockSkewMillis", member.clockSkew().map(Duration::toMillis).orElse(null))
            .put("holdsBack", member.holdsBack());
    json.set("promised", of(member.promised()));
    member.addresses().forEach(json.putArray("addresses")::add);
    ArrayNode fish = json.putArray("fish");
    for (FishReport report : member.fish()) {
      fish.addObject()
          .put("name", report.type().name())
          .put("version", report.type().version())
          .put("code", report.code())
          .put("skipped", report.skipped());
    }
    member.problems().forEach(json.putArray("problems")::add);
    return json;
  }

  /** Such as "read-only". */
  static String word(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static Optional<Instant> timeOf(Horizon horizon) {
    return horizon.timeMicros() == Horizon.NONE.timeMicros()
        ? Optional.empty()
        : Optional.of(horizon.time());
  }

  private static ObjectNode identityOf(Member member) {
    return Json.object().put("name", member.name()).put("id", member.nodeId().orElse(null));
  }

  private static ObjectNode of(Horizon horizon) {
    return Json.object()
        .put("lamport", horizon.lamport())
        .put("time", timeOf(horizon).map(Instant::toString).orElse(null));
  }

  private static ObjectNode of(HorizonBreak found) {
    return Json.object()
        .put("firstEventId", found.first().eventId())
        .put("events", found.events())
        .set("horizon", of(found.horizon()));
  }
}
