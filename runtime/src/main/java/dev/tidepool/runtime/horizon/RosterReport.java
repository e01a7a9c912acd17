package dev.tidepool.runtime.horizon;

import dev.tidepool.Horizon;
import dev.tidepool.SwarmStatus;
import dev.tidepool.SwarmStatus.Reach;
import dev.tidepool.SwarmStatus.Role;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The roster, put for people to read. */
final class RosterReport {
  private final Roster roster;
  private final Ground on;
  private final Fact.Traits ownTraits;
  private final Horizon needed;
  private final Map<String, Long> lags;
  private final Set<String> reachable;

  /**
   * @param needed where the horizon would be if all had promised what is asked of them
   * @param lags for each linked node, how many of this node's events it lacks
   */
  RosterReport(
      Roster roster, Ground on, Fact.Traits ownTraits, Horizon needed, Map<String, Long> lags) {
    this.roster = roster;
    this.on = on;
    this.ownTraits = ownTraits;
    this.needed = needed;
    this.lags = lags;
    reachable =
        new LinkMap(on.log().nodeId(), List.copyOf(lags.keySet()), roster.contacts()).reachable();
  }

  List<SwarmStatus.Member> members() {
    Map<String, Long> namesakes =
        roster.members().stream()
            .filter(member -> !member.isRetired())
            .collect(Collectors.groupingBy(Member::name, Collectors.counting()));
    return Stream.concat(
            roster.members().stream()
                .map(member -> describe(member, namesakes.getOrDefault(member.name(), 0L) > 1)),
            roster.absentees().stream().map(RosterReport::describe))
        .sorted(
            Comparator.comparing((SwarmStatus.Member member) -> member.reach() != Reach.SELF)
                .thenComparing(SwarmStatus.Member::name))
        .toList();
  }

  private SwarmStatus.Member describe(Member member, boolean hasNamesake) {
    Reach reach = reachOf(member);
    Fact.Traits traits =
        reach == Reach.SELF
            ? ownTraits
            : member.profile != null
                ? member.profile.traits()
                : new Fact.Traits(member.name(), List.of(), List.of(), 0, List.of(), List.of());
    Optional<Duration> skew = skewOf(member, traits, reach);
    var problems = new ArrayList<>(traits.problems());
    skew.flatMap(ahead -> clockProblem(ahead, traits.skewSeconds() != 0)).ifPresent(problems::add);
    Horizon limit = member.limit(roster.authors);
    if (member.isRetired() && limit != null) {
      problems.add(
          "Some of its events have not arrived here. If no node has them, retire it again.");
    } else if (hasNamesake && !member.isRetired()) {
      problems.add(
          "Another node has the same name. If one has replaced the other, retire the old one.");
    }
    return new SwarmStatus.Member(
        traits.name(),
        Optional.of(member.nodeId),
        roleOf(member),
        reach,
        traits.addresses(),
        reach == Reach.SELF ? 0 : lagOf(member),
        skew,
        member.promised,
        limit != null && !limit.max(needed).equals(limit),
        traits.fish(),
        List.copyOf(problems));
  }

  private static SwarmStatus.Member describe(Fact.Standing absentee) {
    return new SwarmStatus.Member(
        absentee.subject(),
        Optional.empty(),
        absentee.isRetired() ? Role.RETIRED : Role.EXPECTED,
        Reach.UNREACHABLE,
        List.of(),
        0,
        Optional.empty(),
        Horizon.NONE,
        !absentee.isRetired(),
        List.of(),
        List.of());
  }

  private Reach reachOf(Member member) {
    if (member.nodeId.equals(on.log().nodeId())) return Reach.SELF;
    if (lags.containsKey(member.nodeId)) return Reach.LINKED;
    return reachable.contains(member.nodeId) ? Reach.RELAYED : Reach.UNREACHABLE;
  }

  private static Role roleOf(Member member) {
    if (member.isRetired()) return Role.RETIRED;
    return member.promise != null && member.promise.readOnly() ? Role.READ_ONLY : Role.WRITER;
  }

  private long lagOf(Member member) {
    long held = member.promise == null ? 0 : member.promise.eventsHeld();
    return lags.getOrDefault(member.nodeId, Math.max(0, on.log().end() - held));
  }

  private Optional<Duration> skewOf(Member member, Fact.Traits traits, Reach reach) {
    OptionalLong measured = on.clock().skewOfPeer(member.nodeId);
    if (measured.isPresent())
      return Optional.of(Duration.of(measured.getAsLong(), ChronoUnit.MICROS));
    return reach == Reach.SELF || traits.skewSeconds() != 0
        ? Optional.of(Duration.ofSeconds(traits.skewSeconds()))
        : Optional.empty();
  }

  private static Optional<String> clockProblem(Duration ahead, boolean outvoted) {
    if (!outvoted
        && ahead.abs().compareTo(Duration.of(SwarmClock.TOLERANCE_MICROS, ChronoUnit.MICROS)) <= 0)
      return Optional.empty();
    return Optional.of(
        (outvoted
                ? "Its clock is %s %s its peers', so it goes by theirs. Set its clock."
                : "Its clock is %s %s this node's. Set the one that is wrong.")
            .formatted(roughly(ahead.abs()), ahead.isNegative() ? "behind" : "ahead of"));
  }

  private static String roughly(Duration span) {
    for (ChronoUnit unit : List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES)) {
      double count = (double) span.toSeconds() / unit.getDuration().toSeconds();
      if (count >= 2) return Math.round(count) + " " + unit.name().toLowerCase(Locale.ROOT);
    }
    return span.toSeconds() + " seconds";
  }
}
