package dev.tidepool.runtime.aeron;

import dev.tidepool.runtime.replication.Transport;
import dev.tidepool.runtime.security.Tunnel;
import dev.tidepool.runtime.security.Tunnels;
import io.aeron.Aeron;
import io.aeron.Image;
import io.aeron.exceptions.RegistrationException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The links of one driver, each in a tunnel. Both ends publish under the tunnel's id: the caller on
 * one stream, and the answerer on the other.
 */
final class Sessions {
  static final int CALLS = 1;
  static final int ANSWERS = 2;

  /** Aeron wants an address, but never uses it: {@link TunnelEndpoints} does the sending. */
  private static final String CHANNEL = "aeron:udp?endpoint=127.0.0.1:1";

  private final Aeron aeron;
  private final Tunnels tunnels;
  private final DiskSpace disk;
  private final Transport.Listener listener;
  private final Consumer<String> problems;
  private final List<Session> sessions = new ArrayList<>();
  // Aeron announces images in callbacks that must not call it back.
  private final Queue<Image> newImages = new ArrayDeque<>();
  private final List<Image> unwanted = new ArrayList<>();

  Sessions(
      Aeron aeron,
      Tunnels tunnels,
      DiskSpace disk,
      Transport.Listener listener,
      Consumer<String> problems) {
    this.aeron = aeron;
    this.tunnels = tunnels;
    this.disk = disk;
    this.listener = listener;
    this.problems = problems;
    aeron.addSubscription(CHANNEL, ANSWERS, newImages::add, null);
    aeron.addSubscription(CHANNEL, CALLS, newImages::add, null);
  }

  /** Returns how many fragments came. */
  int poll(long nowNanos) {
    for (Tunnel tunnel; (tunnel = tunnels.nextAnswered()) != null; ) open(tunnel, null, nowNanos);
    for (Image image; (image = newImages.poll()) != null; ) {
      if (!place(image)) unwanted.add(image);
    }
    int fragments = 0;
    for (Iterator<Session> each = sessions.iterator(); each.hasNext(); ) {
      Session session = each.next();
      fragments += session.poll(listener, nowNanos);
      if (session.isOver()) {
        each.remove();
        Image rest = session.end(listener);
        if (rest != null) unwanted.add(rest);
      }
    }
    // Aeron frees an image only when it has been read to its end.
    unwanted.removeIf(Image::isClosed);
    for (Image image : unwanted)
      image.poll((buffer, offset, length, header) -> {}, Integer.MAX_VALUE);
    return fragments;
  }

  /** Null, with the tunnel closed, if there can be no link just now. */
  @Nullable Session open(Tunnel tunnel, @Nullable String dialled, long nowNanos) {
    try {
      if (disk.holdsALink()) {
        var publication =
            aeron.addExclusivePublication(
                CHANNEL + "|session-id=" + tunnel.id(), tunnel.isOutgoing() ? CALLS : ANSWERS);
        var session = new Session(tunnel, dialled, publication, nowNanos);
        sessions.add(session);
        return session;
      }
    } catch (RegistrationException e) {
      problems.accept("Cannot open a link: " + e.getMessage());
    }
    tunnel.close();
    return null;
  }

  void endAll() {
    for (Session session : sessions) session.end(listener);
    sessions.clear();
  }

  private boolean place(Image image) {
    Tunnel tunnel = tunnels.find(image.sessionId(), image.subscription().streamId() == ANSWERS);
    return sessions.stream().anyMatch(session -> session.runsIn(tunnel) && session.adopt(image));
  }
}
