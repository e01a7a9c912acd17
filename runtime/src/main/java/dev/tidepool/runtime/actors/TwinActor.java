package dev.tidepool.runtime.actors;

import akka.actor.typed.Behavior;
import akka.actor.typed.ExtensibleBehavior;
import akka.actor.typed.Signal;
import akka.actor.typed.TypedActorContext;
import akka.actor.typed.javadsl.Behaviors;
import dev.tidepool.runtime.host.Mailbox;

/** A thin actor: it supplies the mailbox, and its receiver makes every decision. */
final class TwinActor<M> extends ExtensibleBehavior<M> {
  private final Mailbox.Receiver<M> receiver;

  private TwinActor(Mailbox.Receiver<M> receiver) {
    this.receiver = receiver;
  }

  static <M> Behavior<M> create(Mailbox.Receiver<M> receiver) {
    return new TwinActor<>(receiver);
  }

  @Override
  public Behavior<M> receive(TypedActorContext<M> context, M message) {
    return receiver.receive(message) ? Behaviors.same() : Behaviors.stopped();
  }

  @Override
  public Behavior<M> receiveSignal(TypedActorContext<M> context, Signal signal) {
    return Behaviors.unhandled();
  }
}
