package dev.tidepool.runtime.actors;

import static java.util.Objects.requireNonNull;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.PostStop;
import akka.actor.typed.Props;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import dev.tidepool.runtime.host.Mailbox;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parent of a pond's twin actors. Stopping it stops them all. */
final class Nursery {
  private Nursery() {}

  sealed interface Command {}

  /** Runs {@code onBirth} once the actor exists. */
  record Spawn<M>(Mailbox.Receiver<M> receiver, Address<M> address, Runnable onBirth)
      implements Command {}

  record Stop() implements Command {}

  static Behavior<Command> create(Props childProps, Runnable onStopped) {
    return Behaviors.setup(
        context ->
            Behaviors.receive(Command.class)
                .onMessage(Stop.class, stop -> Behaviors.stopped())
                .onAnyMessage(command -> onSpawn(context, (Spawn<?>) command, childProps))
                .onSignal(
                    PostStop.class,
                    signal -> {
                      onStopped.run();
                      return Behaviors.same();
                    })
                .build());
  }

  private static <M> Behavior<Command> onSpawn(
      ActorContext<Command> context, Spawn<M> spawn, Props props) {
    spawn.address.bind(context.spawnAnonymous(TwinActor.create(spawn.receiver), props));
    spawn.onBirth.run();
    return Behaviors.same();
  }

  /** Can be sent to at once. It keeps the messages until its actor exists. */
  static final class Address<M> implements Mailbox<M> {
    private volatile @Nullable ActorRef<M> actor;
    private List<M> early = new ArrayList<>(1);

    @Override
    public void tell(M message) {
      if (actor == null && keep(message)) return;
      requireNonNull(actor).tell(message);
    }

    private synchronized boolean keep(M message) {
      return actor == null && early.add(message);
    }

    private synchronized void bind(ActorRef<M> born) {
      early.forEach(born::tell);
      early = List.of();
      actor = born;
    }
  }
}
