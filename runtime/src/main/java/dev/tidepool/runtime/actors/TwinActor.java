package dev.tidepool.runtime.actors;

import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.Behaviors;
import dev.tidepool.runtime.host.Mailbox;

/** A thin actor: it supplies the mailbox, and its receiver makes every decision. */
final class TwinActor {
  private TwinActor() {}

  static <M> Behavior<M> create(Mailbox.Receiver<M> receiver) {
    return Behaviors.receive(
        (context, message) -> receiver.receive(message) ? Behaviors.same() : Behaviors.stopped());
  }
}
