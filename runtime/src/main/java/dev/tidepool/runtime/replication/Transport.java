package dev.tidepool.runtime.replication;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that replication asks of a network: links that come and go, and carry small messages.
 *
 * <p>A link may drop, delay, repeat and reorder whole messages. It is one session: what is sent on
 * it reaches the other end of that same link or nobody, so a reconnection is a new link at both
 * ends. Liveness is the transport's job. It must take down, at both ends, a link that has stopped
 * carrying messages in either direction, because a node does not ask others to relay the events of
 * a peer that it is linked to.
 *
 * <p>Secrecy is the transport's job too: a link is up only once its other end has proved the key.
 *
 * <p>All calls in both directions are made on one thread.
 */
public final class Transport {
  /** No message on a link is longer. It fills three datagrams. */
  public static final int MAX_MESSAGE_BYTES = 3_456;

  private Transport() {}

  /** One end of a session with a peer. Links are told apart by identity. */
  public interface Link {
    /** The other end's name or address, for people to read. */
    String peer();

    /** Where the other end's datagrams come from, in the form in which it could be dialled. */
    String address();

    /**
     * The entry of the {@link Directory} that this link was opened for; null if it was answered.
     */
    @Nullable String dialled();

    /** False while the link is so busy that it would drop a message. */
    boolean hasRoom();

    /** Never blocks, and never calls the listener. Neither side changes the array afterwards. */
    void send(byte[] message);

    /** Gives the link up. The transport reports it down later, and may then open a new one. */
    void close();
  }

  /** Tells a transport whom to call. */
  public interface Directory {
    /**
     * The transport keeps a call open to each of these, and ends a link once the address that it
     * was dialled for is gone from here. It asks often, and gets the same set until there is a
     * change.
     */
    Set<String> addressesToDial();

    /** Whether an operator named this entry. Only then is a lack of answers worth reporting. */
    boolean isNamed(String address);

    /** A node of this swarm has announced itself on the local network. Any thread may call this. */
    void discovered(String nodeId, String address);
  }

  /** Hears what happens on a node's links. */
  public interface Listener {
    void onUp(Link link);

    void onMessage(Link link, byte[] message);

    void onDown(Link link);
  }
}
