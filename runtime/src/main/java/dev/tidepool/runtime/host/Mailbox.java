package dev.tidepool.runtime.host;

/** An actor's address. Any thread may send to it. */
public interface Mailbox<M> {
  void tell(M message);

  /** Is given one message at a time, in the order of sending. */
  interface Receiver<M> {
    /** Returns false to stop the actor. Later messages are then dropped. */
    boolean receive(M message);
  }
}
