package dev.tidepool.runtime.actors;

import akka.actor.typed.Behavior;
import akka.actor.typed.PostStop;
import akka.actor.typed.Props;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Adapter;
import akka.actor.typed.javadsl.Behaviors;

/** The parent of a pond's twin actors. Stopping it stops them all. */
final class Nursery {
  private Nursery() {}

  sealed interface Command {}

  /** Runs {@code onBirth} once the actor exists. */
  record Spawn(TwinActor<?> twin, Runnable onBirth) implements Command {}

  record Stop() implements Command {}

  static Behavior<Command> create(Props childProps, Runnable onStopped) {
    akka.actor.Props shared = TwinActor.props(childProps);
    return Behaviors.setup(
        context ->
            Behaviors.receive(Command.class)
                .onMessage(Stop.class, stop -> Behaviors.stopped())
                .onAnyMessage(command -> onSpawn(context, (Spawn) command, shared))
                .onSignal(
                    PostStop.class,
                    signal -> {
                      onStopped.run();
                      return Behaviors.same();
                    })
                .build());
  }

  private static Behavior<Command> onSpawn(
      ActorContext<Command> context, Spawn spawn, akka.actor.Props props) {
    spawn.twin.inhabit(Adapter.actorOf(context, props));
    spawn.onBirth.run();
    return Behaviors.same();
  }
}
