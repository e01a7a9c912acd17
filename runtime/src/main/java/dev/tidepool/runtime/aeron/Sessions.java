package dev.tidepool.runtime.aeron;

import dev.tidepool.runtime.replication.Transport;
import io.aeron.Aeron;
import io.aeron.Image;
import io.aeron.exceptions.RegistrationException;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The links of one driver. A dialler publishes a call under a random session id, and the called
 * node publishes its answer under the same id to wherever the call came from.
 */
final class Sessions {
  static final int CALLS = 1;
  private static final int ANSWERS = 2;

  private final Driver driver;
  private final Consumer<String> problems;
  private final Transport.Listener listener;
  private final RandomGenerator random = new SecureRandom();
  private final List<Session> sessions = new ArrayList<>();
  // Aeron announces images in callbacks that must not call it back.
  private final Queue<Image> newImages = new ArrayDeque<>();
  private final List<Image> unwanted = new ArrayList<>();

  Sessions(
      Driver driver, boolean answersCalls, Transport.Listener listener, Consumer<String> problems) {
    this.driver = driver;
    this.listener = listener;
    this.problems = problems;
    Aeron aeron = driver.client();
    // The address only names the endpoint: the socket is bound already.
    String channel = "aeron:udp?endpoint=0.0.0.0:1";
    aeron.addSubscription(channel, ANSWERS, newImages::add, null);
    if (answersCalls) aeron.addSubscription(channel, CALLS, newImages::add, null);
  }

  /** Null if the driver refuses. */
  @Nullable Session call(String name, HostPort address) {
    return open(name, address, CALLS, random.nextInt());
  }

  /** Returns how many fragments came. */
  int poll(long nowNanos) {
    for (Image image; (image = newImages.poll()) != null; ) {
      if (!place(image)) unwanted.add(image);
    }
    for (Integer id; (id = driver.nextForgottenSession()) != null; ) {
      for (Session session : sessions) {
        if (session.id() == id) session.close();
      }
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

  void endAll() {
    for (Session session : sessions) session.end(listener);
    sessions.clear();
  }

  private boolean place(Image image) {
    // The middle of a stream is from a session with an earlier run of this node.
    if (image.joinPosition() != 0) return false;
    if (image.subscription().streamId() == ANSWERS) {
      return sessions.stream()
          .anyMatch(call -> call.id() == image.sessionId() && call.adopt(image));
    }
    String source = image.sourceIdentity();
    int colon = source.lastIndexOf(':');
    var caller =
        HostPort.of(source.substring(0, colon), Integer.parseInt(source.substring(colon + 1)));
    // Named without its port, which may change with every call.
    Session answer = open(caller.host(), caller, ANSWERS, image.sessionId());
    return answer != null && answer.adopt(image);
  }

  private @Nullable Session open(String name, HostPort address, int stream, int sessionId) {
    String channel = "aeron:udp?endpoint=" + address + "|session-id=" + sessionId;
    try {
      var session =
          new Session(name, address, driver.client().addExclusivePublication(channel, stream));
      sessions.add(session);
      return session;
    } catch (RegistrationException e) {
      problems.accept("Cannot open a link to " + name + ": " + e.getMessage());
      return null;
    }
  }
}
