package dev.tidepool.runtime.twins;

import static java.util.Objects.requireNonNull;

import dev.tidepool.Command;
import dev.tidepool.Metadata;
import dev.tidepool.NewEvent;
import dev.tidepool.runtime.codec.Payloads;
import dev.tidepool.runtime.folding.Pulse;
import dev.tidepool.runtime.folding.Timeline;
import dev.tidepool.runtime.host.Host;
import dev.tidepool.runtime.log.Draft;
import dev.tidepool.runtime.log.LogWriter;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A command on its way. Its events are stored only if nothing that the twin selects has arrived
 * since the state it decided on; otherwise it decides again.
 */
final class CommandRequest<S> extends Request<S, List<Metadata>> {
  /**
   * On a twin so busy that it is always overtaken, it would never get through. After so many tries
   * only other commands can turn it away, and one of the contenders then always wins.
   */
  private static final int STRICT_TRIES = 8;

  private static final int MAX_TRIES = 10_000;

  private final Command<S> command;
  private int tries;

  CommandRequest(Host host, long position, Command<S> command) {
    super(host, position);
    this.command = requireNonNull(command);
  }

  @Override
  void joinQueue(Clients<S> clients) {
    clients.enqueue(this);
  }

  /** Returns the write that the decision led to, or null if the request has had its reply. */
  @Nullable CompletableFuture<Optional<LogWriter.Receipt>> attempt(
      Timeline<S, ?> timeline, Habitat habitat, Pulse pulse) {
    try {
      S state = timeline.head().stateOrThrow();
      pulse.enter(null);
      List<NewEvent> events =
          requireNonNull(
              command.decide(state), "A command must return a list of events, which may be empty.");
      List<Draft> drafts = Payloads.drafts(habitat.settings().appId(), events);
      pulse.leave();
      // The caller has given up, or was told that the command hung.
      if (drafts.isEmpty() || isAbandoned()) {
        succeed(List.of());
        return null;
      }
      if (++tries > MAX_TRIES) {
        throw new IllegalStateException(
            "A command on %s was overtaken by other commands %d times, and has published nothing. Run it again, or narrow the twin's selection."
                .formatted(timeline.subject().name(), MAX_TRIES));
      }
      var guard =
          new LogWriter.Guard(
              timeline.subject().selection(), timeline.position(), tries > STRICT_TRIES);
      return habitat.writer().publishIf(guard, drafts);
    } catch (Throwable thrown) { // It may come from the command, and belongs to whoever ran it.
      pulse.leave();
      fail(thrown);
      return null;
    }
  }
}
