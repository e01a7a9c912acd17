package dev.tidepool.node.swarm;

import dev.tidepool.SwarmStatus.FishReport;
import dev.tidepool.SwarmStatus.Member;
import dev.tidepool.SwarmStatus.Role;
import dev.tidepool.node.cli.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Why the twins of nodes may differ although they hold the same events. */
final class FishDifferences {
  private record Running(String node, FishReport fish) {}

  private FishDifferences() {}

  /** A sentence for each. A node that lacks a fish has no such twins, and so differs from none. */
  static List<String> among(List<Member> members) {
    var byFish = new TreeMap<String, List<Running>>();
    for (Member member : members) {
      if (member.role() == Role.RETIRED) continue;
      for (FishReport fish : member.fish()) {
        byFish
            .computeIfAbsent(fish.type().name(), name -> new ArrayList<>())
            .add(new Running(member.name(), fish));
      }
    }
    var sentences = new ArrayList<String>();
    byFish.forEach(
        (name, all) -> {
          String fish = "The fish " + Text.quoted(name);
          differences(all, report -> "version " + report.type().version())
              .or(() -> differences(all, report -> "code " + report.code()))
              .ifPresent(
                  how ->
                      sentences.add(
                          fish
                              + " has "
                              + how
                              + ". Its twins may differ until all run the same build."));
          skips(all)
              .ifPresent(
                  where ->
                      sentences.add(
                          fish
                              + " could not read "
                              + where
                              + ". \"tidepool twin\" there says why."));
        });
    return sentences;
  }

  private static Optional<String> differences(
      List<Running> all, Function<FishReport, String> trait) {
    Map<String, List<String>> nodesByTrait =
        all.stream()
            .collect(
                Collectors.groupingBy(
                    one -> trait.apply(one.fish),
                    TreeMap::new,
                    Collectors.mapping(Running::node, Collectors.toList())));
    if (nodesByTrait.size() == 1) return Optional.empty();
    return Optional.of(
        nodesByTrait.entrySet().stream()
            .map(group -> group.getKey() + " on " + Text.some(group.getValue()))
            .collect(Collectors.joining(", but ")));
  }

  private static Optional<String> skips(List<Running> all) {
    List<String> counts =
        all.stream()
            .filter(one -> one.fish.skipped() > 0)
            .map(one -> Text.count(one.fish.skipped(), "event") + " on " + one.node)
            .toList();
    return counts.isEmpty() ? Optional.empty() : Optional.of(Text.some(counts));
  }
}
