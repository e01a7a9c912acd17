package dev.tidepool.runtime.aeron;

import dev.tidepool.runtime.replication.Transport;
import dev.tidepool.runtime.security.Tunnel;
import io.aeron.ExclusivePublication;
import io.aeron.Image;
import io.aeron.Publication;
import io.aeron.logbuffer.FrameDescriptor;
import io.aeron.logbuffer.Header;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** A link made of two Aeron streams in one tunnel: our publication, and the peer's image. */
final class Session implements Transport.Link {
  private static final int MAX_FRAGMENTS_PER_POLL = 128;

  private final Tunnel tunnel;
  private final @Nullable String dialled;
  private final long completeByNanos;
  private final ExclusivePublication publication;
  private final UnsafeBuffer outgoing = new UnsafeBuffer();
  private final ByteBuffer incoming = ByteBuffer.allocate(Transport.MAX_MESSAGE_BYTES);
  private @Nullable Image image;
  private boolean up;
  private boolean givenUp;

  Session(
      Tunnel tunnel, @Nullable String dialled, ExclusivePublication publication, long nowNanos) {
    this.tunnel = tunnel;
    this.dialled = dialled;
    this.publication = publication;
    completeByNanos = nowNanos + Tunnel.SILENCE_NANOS;
  }

  boolean runsIn(@Nullable Tunnel candidate) {
    return tunnel == candidate;
  }

  /** False if the session has its image already. */
  boolean adopt(Image candidate) {
    if (image != null) return false;
    image = candidate;
    return true;
  }

  long heardAtNanos() {
    return tunnel.heardAtNanos();
  }

  /** Tells the listener what has happened, and returns how many fragments came. */
  int poll(Transport.Listener listener, long nowNanos) {
    if (givenUp) return 0;
    if (image == null || image.isClosed() || !publication.isConnected()) {
      givenUp = up || tunnel.isClosed() || nowNanos > completeByNanos;
      return 0;
    }
    if (!up) {
      up = true;
      listener.onUp(this);
    }
    int fragments =
        image.poll(
            (buffer, offset, length, header) ->
                onFragment(buffer, offset, length, header, listener),
            MAX_FRAGMENTS_PER_POLL);
    // What came before the goodbye is still delivered.
    givenUp |= fragments == 0 && tunnel.isClosed();
    return fragments;
  }

  private void onFragment(
      DirectBuffer buffer, int offset, int length, Header header, Transport.Listener listener) {
    if ((header.flags() & FrameDescriptor.BEGIN_FRAG_FLAG) != 0) incoming.clear();
    // Aeron's own assembler would grow for as long as a faulty peer went on sending.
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

  /** Ends our half. Returns the peer's half, which lives until Aeron times it out. */
  @Nullable Image end(Transport.Listener listener) {
    givenUp = true;
    tunnel.close();
    publication.close();
    if (up) listener.onDown(this);
    up = false;
    return image;
  }

  @Override
  public String peer() {
    // A caller is named without its port, which may change with every call.
    return dialled != null ? dialled : HostPort.of(tunnel.address()).host();
  }

  @Override
  public String address() {
    return HostPort.of(tunnel.address()).toString();
  }

  @Override
  public @Nullable String dialled() {
    return dialled;
  }

  @Override
  public boolean hasRoom() {
    // The padding at the end of a term takes up to a message's worth of the window.
    return publication.availableWindow() > 2 * Transport.MAX_MESSAGE_BYTES;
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
