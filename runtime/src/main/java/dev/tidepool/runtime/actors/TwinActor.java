package dev.tidepool.runtime.actors;

import static java.util.Objects.requireNonNull;

import akka.actor.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.ExtensibleBehavior;
import akka.actor.typed.Props;
import akka.actor.typed.Signal;
import akka.actor.typed.TypedActorContext;
import akka.actor.typed.internal.adapter.PropsAdapter;
import akka.actor.typed.javadsl.Behaviors;
import dev.tidepool.runtime.host.Mailbox;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A thin actor, and its address: it supplies the mailbox, and its receiver makes every decision. It
 * can be sent to at once, and keeps the messages until it is born.
 */
final class TwinActor<M> extends ExtensibleBehavior<M> implements Mailbox<M> {
  private final Mailbox.Receiver<M> receiver;
  private volatile @Nullable ActorRef self;
  private List<M> early = new ArrayList<>(1);

  TwinActor(Mailbox.Receiver<M> receiver) {
    this.receiver = receiver;
  }

  /** Props for any number of twins: an actor keeps its props for life, so none has its own. */
  static akka.actor.Props props(Props selectors) {
    // This is how spawn makes them. Adapter.props would add a supervisor to each actor.
    return PropsAdapter.apply(TwinActor::newborn, selectors, true);
  }

  /** Takes over an actor that was made from the {@link #props}, by being its first message. */
  synchronized void inhabit(ActorRef newborn) {
    newborn.tell(this, ActorRef.noSender());
    for (M message : early) newborn.tell(message, ActorRef.noSender());
    early = List.of();
    self = newborn;
  }

  @Override
  public void tell(M message) {
    if (self == null && keep(message)) return;
    requireNonNull(self).tell(message, ActorRef.noSender());
  }

  @Override
  public Behavior<M> receive(TypedActorContext<M> context, M message) {
    return receiver.receive(message) ? Behaviors.same() : Behaviors.stopped();
  }

  @Override
  public Behavior<M> receiveSignal(TypedActorContext<M> context, Signal signal) {
    return Behaviors.unhandled();
  }

  private synchronized boolean keep(M message) {
    return self == null && early.add(message);
  }

  @SuppressWarnings("unchecked") // From then on, only that behavior's own tell sends to it.
  private static Behavior<Object> newborn() {
    return Behaviors.receiveMessage(behavior -> (Behavior<Object>) behavior);
  }
}
