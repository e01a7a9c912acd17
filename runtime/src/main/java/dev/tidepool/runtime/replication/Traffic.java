package dev.tidepool.runtime.replication;

import java.util.concurrent.atomic.AtomicLong;

/** Counts what a node has said and heard on all its links, before encryption and repeats. */
public final class Traffic {
  private final AtomicLong eventsSent = new AtomicLong();
  private final AtomicLong eventsReceived = new AtomicLong();
  private final AtomicLong bytesSent = new AtomicLong();
  private final AtomicLong bytesReceived = new AtomicLong();

  public long eventsSent() {
    return eventsSent.get();
  }

  public long eventsReceived() {
    return eventsReceived.get();
  }

  public long bytesSent() {
    return bytesSent.get();
  }

  public long bytesReceived() {
    return bytesReceived.get();
  }

  void noteSent(Message message, int bytes) {
    bytesSent.addAndGet(bytes);
    if (message instanceof Message.Events events) eventsSent.addAndGet(events.count());
  }

  void noteReceived(Message message, int bytes) {
    bytesReceived.addAndGet(bytes);
    if (message instanceof Message.Events events) eventsReceived.addAndGet(events.count());
  }
}
