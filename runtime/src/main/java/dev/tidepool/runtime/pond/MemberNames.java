package dev.tidepool.runtime.pond;

import dev.tidepool.SwarmStatus;
import dev.tidepool.SwarmStatus.Member;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Finds the member that an operator means. */
final class MemberNames {
  /** Fewer characters of an id could be meant as a name. */
  private static final int MIN_ID_PREFIX = 6;

  private MemberNames() {}

  /** Of nodes with one name, the one to retire is the only one that is out of reach. */
  static Member find(String text, List<Member> members, boolean toRetire) {
    List<Member> found =
        members.stream()
            .filter(
                member ->
                    member.name().equals(text)
                        || (text.length() >= MIN_ID_PREFIX
                            && member.nodeId().orElse("").startsWith(text)))
            .toList();
    if (found.isEmpty()) {
      throw new IllegalArgumentException(
          "No node is called \"%s\". There are: %s.".formatted(text, list(members, Member::name)));
    }
    if (found.size() == 1) return found.get(0);
    List<Member> meant =
        found.stream()
            .filter(
                member ->
                    toRetire
                        ? member.role() != SwarmStatus.Role.RETIRED
                            && member.reach() == SwarmStatus.Reach.UNREACHABLE
                        : member.role() == SwarmStatus.Role.RETIRED)
            .toList();
    if (meant.size() == 1) return meant.get(0);
    throw new IllegalArgumentException(
        "Several nodes are called \"%s\". Name one by its id: %s."
            .formatted(text, list(found, member -> member.nodeId().orElse(member.name()))));
  }

  private static String list(List<Member> members, Function<Member, String> label) {
    return members.stream().map(label).collect(Collectors.joining(", "));
  }
}
