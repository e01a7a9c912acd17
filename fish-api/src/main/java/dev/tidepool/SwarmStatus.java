package dev.tidepool;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What one node knows of its swarm, as of now.
 *
 * @param members this node first, then the others by name
 * @param behind how many events linked peers hold that this node lacks
 * @param breaks how many events have arrived below the horizon since the pond opened
 * @param lastBreak the latest such arrival
 * @param problems what has gone wrong on links in the last minute, such as a peer with another key.
 *     Each is a sentence that names the likely cause
 */
public record SwarmStatus(
    Horizon horizon,
    List<Member> members,
    long behind,
    long breaks,
    Optional<HorizonBreak> lastBreak,
    List<String> problems) {

  /** The members whose promise an event or a waiting caller still needs, furthest back first. */
  public List<Member> holdingBack() {
    return members.stream()
        .filter(Member::holdsBack)
        .sorted(
            Comparator.comparingLong((Member member) -> member.promised().lamport())
                .thenComparingLong(member -> member.promised().timeMicros()))
        .toList();
  }

  /**
   * A node of the swarm. Of one that is out of reach, this is the last that was heard.
   *
   * @param nodeId empty for a node that was named in advance and has not joined
   * @param addresses where it can be dialled; none if it does not listen
   * @param lag how many of this node's events it lacks. It is exact for a linked node, and
   *     otherwise the difference between the two logs' sizes
   * @param clockSkew how far its wall clock is ahead of the swarm's time, if that is known
   * @param promised its last promise whose events are all here
   * @param fish what it has registered
   * @param problems each in a sentence, such as a full disk or a wrong clock
   */
  public record Member(
      String name,
      Optional<String> nodeId,
      Role role,
      Reach reach,
      List<String> addresses,
      long lag,
      Optional<Duration> clockSkew,
      Horizon promised,
      boolean holdsBack,
      List<FishReport> fish,
      List<String> problems) {}

  public enum Role {
    /** On the roster. */
    WRITER,
    /** On the roster by name, but it has not joined yet. */
    EXPECTED,
    READ_ONLY,
    RETIRED
  }

  public enum Reach {
    SELF,
    LINKED,
    /** By way of other nodes. */
    RELAYED,
    UNREACHABLE
  }

  /**
   * A fish as one node runs it. Nodes with the same events and equal reports have equal twins.
   *
   * @param code a fingerprint of the fish's code and of the values in its fields
   * @param skipped how many events its twins could not read since the node started, up to 10,000
   */
  public record FishReport(FishType type, String code, long skipped) {}
}
