package dev.tidepool.runtime.actors;

import static java.util.Objects.requireNonNull;

import akka.actor.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.PostStop;
import akka.actor.typed.Props;
import akka.actor.typed.internal.adapter.PropsAdapter;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Adapter;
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
    // An actor keeps its props for life, so all share one, and each is sent its own behavior.
    // They are made as spawn makes them: Adapter.props would add a supervisor to each actor.
    akka.actor.Props shared = PropsAdapter.apply(Nursery::newborn, childProps, true);
    return Behaviors.setup(
        context ->
            Behaviors.receive(Command.class)
                .onMessage(Stop.class, stop -> Behaviors.stopped())
                .onAnyMessage(command -> onSpawn(context, (Spawn<?>) command, shared))
                .onSignal(
                    PostStop.class,
                    signal -> {
                      onStopped.run();
                      return Behaviors.same();
                    })
                .build());
  }

  @SuppressWarnings("unchecked") // Only its address can send to it from then on.
  private static Behavior<Object> newborn() {
    return Behaviors.receiveMessage(behavior -> (Behavior<Object>) behavior);
  }

  private static <M> Behavior<Command> onSpawn(
      ActorContext<Command> context, Spawn<M> spawn, akka.actor.Props props) {
    ActorRef child = Adapter.actorOf(context, props);
    child.tell(TwinActor.create(spawn.receiver), ActorRef.noSender());
    spawn.address.bind(child);
    spawn.onBirth.run();
    return Behaviors.same();
  }

  /** Can be sent to at once. It keeps the messages until its actor exists. */
  static final class Address<M> implements Mailbox<M> {
    private volatile @Nullable ActorRef actor;
    private List<M> early = new ArrayList<>(1);

    @Override
    public void tell(M message) {
      if (actor == null && keep(message)) return;
      requireNonNull(actor).tell(message, ActorRef.noSender());
    }

    private synchronized boolean keep(M message) {
      return actor == null && early.add(message);
    }

    private synchronized void bind(ActorRef born) {
      for (M message : early) born.tell(message, ActorRef.noSender());
      early = List.of();
      actor = born;
    }
  }
}
