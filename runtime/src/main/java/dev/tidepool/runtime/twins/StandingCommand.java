package dev.tidepool.runtime.twins;

import static java.util.Objects.requireNonNull;

import dev.tidepool.Command;
import dev.tidepool.NewEvent;
import dev.tidepool.TwinFailedException;
import dev.tidepool.runtime.delivery.Replies;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a command once for each state that it has not decided on yet. */
final class StandingCommand<S> extends Follower<S> {
  private final Command<S> command;
  private @Nullable S seen;
  private volatile boolean undecided;
  private volatile boolean underWay;
  private volatile boolean deciding;

  StandingCommand(LiveTwin<S, ?> twin, Command<S> command) {
    super(twin);
    this.command = requireNonNull(command);
  }

  @Override
  void show(S state) {
    if (Objects.equals(state, seen)) return;
    seen = state;
    undecided = true;
    signal();
  }

  @Override
  void showFailure(TwinFailedException failure) {
    // Whatever state the twin recovers to is a new one.
    seen = null;
    undecided = false;
  }

  @Override
  protected void takeTurn() {
    if (underWay || !undecided) return;
    underWay = true;
    var request = new CommandRequest<S>(host, position, this::decide);
    Replies.when(request.reply(), events -> ran(), this::failed);
    twin.admitForFollower(request);
  }

  private List<NewEvent> decide(S state) {
    undecided = false;
    deciding = true;
    List<NewEvent> events = hasEnded() ? List.of() : command.decide(state);
    deciding = false;
    return events;
  }

  private void ran() {
    underWay = false;
    signal();
  }

  private void failed(Throwable error) {
    // Unless it hung itself, a failing twin is not its fault. It stands until there is a state
    // again.
    if (error instanceof TwinFailedException && !deciding) ran();
    else fail(error);
  }
}
