package dev.tidepool.runtime.twins;

import static java.util.Objects.requireNonNull;

import dev.tidepool.Command;
import dev.tidepool.Horizon;
import dev.tidepool.Metadata;
import dev.tidepool.Observer;
import dev.tidepool.Subscription;
import dev.tidepool.TimeTravel;
import dev.tidepool.Twin;
import dev.tidepool.TwinStatus;
import dev.tidepool.runtime.folding.Timeline;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;

/** What a user holds. It finds the live twin anew for each call, and so keeps none awake. */
record TwinHandle<S>(TwinRegistry<S, ?> registry, String id) implements Twin<S> {
  @Override
  public CompletableFuture<S> state() {
    return ask(true, (timeline, log, pulse) -> timeline.head().stateOrThrow());
  }

  @Override
  public CompletableFuture<S> settledState() {
    return askWithHorizon((timeline, log, pulse) -> timeline.settled(log, pulse).stateOrThrow());
  }

  @Override
  public CompletableFuture<S> stateAt(Metadata event) {
    requireNonNull(event);
    return ask(true, (timeline, log, pulse) -> timeline.stateAt(log, event, pulse));
  }

  @Override
  public CompletableFuture<TwinStatus<S>> status() {
    return askWithHorizon(Timeline::status);
  }

  @Override
  public Subscription observe(Observer<? super S> observer) {
    return follow(twin -> new Observation<>(twin, observer));
  }

  @Override
  public Subscription observeSettled(Observer<? super S> observer) {
    Horizon horizon = registry.habitat().settled().horizon();
    return follow(twin -> new SettledObservation<>(twin, horizon, observer));
  }

  @Override
  public Subscription onTimeTravel(Consumer<? super TimeTravel<S>> listener) {
    return follow(twin -> new TravelReports<>(twin, listener));
  }

  @Override
  public CompletableFuture<List<Metadata>> run(Command<S> command) {
    Habitat habitat = registry.habitat();
    return registry.submit(id, new CommandRequest<>(habitat.host(), habitat.log().end(), command));
  }

  @Override
  public Subscription keepRunning(Command<S> command) {
    return follow(twin -> new StandingCommand<>(twin, command));
  }

  @Override
  public String toString() {
    return registry.type().name() + "/" + id;
  }

  <T> CompletableFuture<T> ask(boolean urgent, Question.Answer<S, T> answer) {
    Habitat habitat = registry.habitat();
    return registry.submit(id, new Question<>(habitat.host(), habitat.log().end(), urgent, answer));
  }

  /** The answer goes by today's horizon or a later one. */
  <T> CompletableFuture<T> askWithHorizon(Question.Answer<S, T> answer) {
    Horizon horizon = registry.habitat().settled().horizon();
    return ask(
        true,
        (timeline, log, pulse) -> {
          timeline.settle(horizon);
          return answer.from(timeline, log, pulse);
        });
  }

  private Subscription follow(Function<LiveTwin<S, ?>, Follower<S>> make) {
    var made = new AtomicReference<Follower<S>>();
    registry.withTwin(id, twin -> twin.follow(made.updateAndGet(declined -> make.apply(twin))));
    return requireNonNull(made.get());
  }
}
