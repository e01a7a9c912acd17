package dev.tidepool.runtime.aeron;

import dev.tidepool.runtime.replication.Transport;
import dev.tidepool.runtime.security.Tunnels;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Keeps one {@link Dialler} for each entry of a directory. */
final class Diallers {
  private final Transport.Directory directory;
  private final Dialler.Lookup lookup;
  private final Consumer<String> problems;
  private final Map<String, Dialler> diallers = new HashMap<>();
  private Set<String> entries = Set.of();

  Diallers(Transport.Directory directory, Dialler.Lookup lookup, Consumer<String> problems) {
    this.directory = directory;
    this.lookup = lookup;
    this.problems = problems;
  }

  void poll(Tunnels tunnels, Sessions sessions, long nowNanos) {
    Set<String> wanted = directory.addressesToDial();
    if (!wanted.equals(entries)) follow(wanted);
    for (Dialler dialler : diallers.values()) dialler.poll(tunnels, sessions, nowNanos);
  }

  private void follow(Set<String> wanted) {
    for (String entry : entries) {
      Dialler dropped = wanted.contains(entry) ? null : diallers.remove(entry);
      if (dropped != null) dropped.hangUp();
    }
    for (String entry : wanted) {
      if (entries.contains(entry)) continue;
      try {
        diallers.put(entry, new Dialler(entry, directory.isNamed(entry), lookup, problems));
      } catch (IllegalArgumentException e) {
        problems.accept("Skipped a peer: " + e.getMessage());
      }
    }
    entries = wanted;
  }
}
