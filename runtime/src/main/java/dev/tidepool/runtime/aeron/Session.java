package dev.tidepool.runtime.aeron;

import dev.tidepool.runtime.replication.Transport;
import io.aeron.ExclusivePublication;
import io.aeron.Image;
import io.aeron.Publication;
import io.aeron.logbuffer.FrameDescriptor;
import io.aeron.logbuffer.Header;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** A link made of two Aeron streams with one session id: our publication, and the peer's image. */
final class Session implements Transport.Link {
  private static final int MAX_FRAGMENTS_PER_POLL = 128;
  private static final long HALF_OPEN_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final String peer;
  private final HostPort address;
  private final ExclusivePublication publication;
  private final UnsafeBuffer outgoing = new UnsafeBuffer();
  private final ByteBuffer incoming = ByteBuffer.allocate(Transport.MAX_MESSAGE_BYTES);
  private @Nullable Image image;
  private long completeByNanos = Long.MAX_VALUE;
  private boolean up;
  private boolean givenUp;

  Session(String peer, HostPort address, ExclusivePublication publication) {
    this.address = address;
    this.peer = peer;
    this.publication = publication;
  }

  int id() {
    return publication.sessionId();
  }

  /** False if the session has its image already. */
  boolean adopt(Image candidate) {
    if (image != null) return false;
    image = candidate;
    return true;
  }

  boolean isUp() {
    return up;
  }

  /** Tells the listener what has happened, and returns how many fragments came. */
  int poll(Transport.Listener listener, long nowNanos) {
    boolean sending = publication.isConnected();
    if (image != null && sending && !image.isClosed() && !image.isEndOfStream()) {
      if (!up) {
        up = true;
        listener.onUp(this);
      }
      return image.poll(
          (buffer, offset, length, header) -> onFragment(buffer, offset, length, header, listener),
          MAX_FRAGMENTS_PER_POLL);
    }
    // A call that nobody has heard yet goes on ringing. Half a link must soon become whole.
    if (image != null || sending) {
      completeByNanos = Math.min(completeByNanos, nowNanos + HALF_OPEN_NANOS);
    }
    givenUp |= up || nowNanos > completeByNanos;
    return 0;
  }

  private void onFragment(
      DirectBuffer buffer, int offset, int length, Header header, Transport.Listener listener) {
    if ((header.flags() & FrameDescriptor.BEGIN_FRAG_FLAG) != 0) incoming.clear();
    // Aeron's own assembler would grow for as long as a stranger went on sending.
    givenUp |= length > incoming.remaining();
    if (givenUp) return;
    buffer.getBytes(offset, incoming, length);
    if ((header.flags() & FrameDescriptor.END_FRAG_FLAG) != 0) {
      listener.onMessage(this, Arrays.copyOf(incoming.array(), incoming.position()));
    }
  }

  boolean isOver() {
    return givenUp;
  }

  /** Ends our half. Returns the peer's half, which lives until the peer notices. */
  @Nullable Image end(Transport.Listener listener) {
    givenUp = true;
    publication.close();
    if (up) listener.onDown(this);
    up = false;
    return image;
  }

  @Override
  public String peer() {
    return peer;
  }

  @Override
  public String address() {
    return address.toString();
  }

  @Override
  public @Nullable String dialled() {
    return publication.streamId() == Sessions.CALLS ? peer : null;
  }

  @Override
  public boolean hasRoom() {
    return publication.availableWindow() > 0;
  }

  @Override
  public void send(byte[] message) {
    outgoing.wrap(message);
    // The first offer may only have turned to the next term. Any other failure is a lost message.
    if (publication.offer(outgoing) == Publication.ADMIN_ACTION) publication.offer(outgoing);
  }

  @Override
  public void close() {
    givenUp = true;
  }
}
