package dev.tidepool.runtime.aeron;

import io.aeron.driver.DataPacketDispatcher;
import io.aeron.driver.DriverConductorProxy;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.NetworkPublication;
import io.aeron.driver.media.ReceiveChannelEndpoint;
import io.aeron.driver.media.SendChannelEndpoint;
import io.aeron.driver.media.UdpChannel;
import io.aeron.driver.media.UdpTransportPoller;
import io.aeron.logbuffer.FrameDescriptor;
import io.aeron.protocol.HeaderFlyweight;
import io.aeron.protocol.NakFlyweight;
import io.aeron.protocol.SetupFlyweight;
import io.aeron.protocol.StatusMessageFlyweight;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import org.agrona.collections.Hashing;
import org.agrona.collections.Long2ObjectHashMap;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.status.AtomicCounter;
import org.jspecify.annotations.Nullable;

/**
 * Makes a driver send and receive everything on one socket, where Aeron would open another for each
 * peer. So a node needs one port, answers find their way back through NAT, and an idle thread can
 * sleep on that socket. It relies on the driver's sender and receiver sharing a thread.
 */
final class SharedEndpoints {
  private final DatagramChannel socket;
  private final Consumer<String> problems;
  private final Long2ObjectHashMap<Sending> senders = new Long2ObjectHashMap<>();

  /** The ids of sessions that the other end says it does not know, as after its restart. */
  final Queue<Integer> forgottenSessions = new ArrayDeque<>();

  SharedEndpoints(DatagramChannel socket, Consumer<String> problems) {
    this.socket = socket;
    this.problems = problems;
  }

  MediaDriver.Context installIn(MediaDriver.Context driver) {
    return driver
        .sendChannelEndpointSupplier(Sending::new)
        .receiveChannelEndpointSupplier(Receiving::new);
  }

  private final class Sending extends SendChannelEndpoint {
    Sending(UdpChannel channel, AtomicCounter status, MediaDriver.Context driver) {
      super(channel, status, driver);
    }

    @Override
    public void openDatagramChannel(AtomicCounter status) {}

    @Override
    public void registerForRead(UdpTransportPoller poller) {}

    @Override
    public String bindAddressAndPort() {
      return "";
    }

    @Override
    public void registerForSend(NetworkPublication publication) {
      super.registerForSend(publication);
      senders.put(Hashing.compoundKey(publication.sessionId(), publication.streamId()), this);
    }

    @Override
    public void unregisterForSend(NetworkPublication publication) {
      super.unregisterForSend(publication);
      senders.remove(Hashing.compoundKey(publication.sessionId(), publication.streamId()), this);
    }

    @Override
    public int send(ByteBuffer datagram) {
      int length = datagram.remaining();
      try {
        return socket.send(datagram, connectAddress);
      } catch (IOException | UnsupportedAddressTypeException e) {
        problems.accept(
            "Cannot send to %s (%s). Check that the address this node listens on can reach it."
                .formatted(HostPort.of(connectAddress), e));
        // As good as lost on the way. Reported as unsent, it would be tried again in a tight loop.
        return length;
      }
    }
  }

  private final class Receiving extends ReceiveChannelEndpoint {
    private final StatusMessageFlyweight status = new StatusMessageFlyweight();
    private final NakFlyweight nak = new NakFlyweight();
    private final SetupFlyweight setup = new SetupFlyweight();
    private @Nullable DriverConductorProxy conductor;

    Receiving(
        UdpChannel channel,
        DataPacketDispatcher dispatcher,
        AtomicCounter status,
        MediaDriver.Context driver) {
      super(channel, dispatcher, status, driver);
    }

    @Override
    public void openChannel(DriverConductorProxy conductor) {
      this.conductor = conductor;
      sendDatagramChannel = socket;
      receiveDatagramChannel = socket;
    }

    /** Leaves the socket open for the next driver. */
    @Override
    public void close() {
      sendDatagramChannel = null;
      receiveDatagramChannel = null;
      super.close();
    }

    /** A setup frame says how large a file to map, and anybody can send one. */
    @Override
    public boolean isValidFrame(UnsafeBuffer frame, int length) {
      setup.wrap(frame);
      return super.isValidFrame(frame, length)
          && (setup.headerType() != HeaderFlyweight.HDR_TYPE_SETUP
              || (setup.termLength() == Driver.TERM_BYTES && setup.mtuLength() == Driver.MTU));
    }

    /** Passes on what a receiver says to a sender. The driver's receiver ignores such frames. */
    @Override
    public void receiveHook(UnsafeBuffer frame, int length, InetSocketAddress source) {
      int type = FrameDescriptor.frameType(frame, 0);
      if (type == HeaderFlyweight.HDR_TYPE_SM) {
        status.wrap(frame);
        Sending sender = senders.get(Hashing.compoundKey(status.sessionId(), status.streamId()));
        if (sender == null) return;
        if ((status.flags() & StatusMessageFlyweight.SEND_SETUP_FLAG) != 0) {
          forgottenSessions.add(status.sessionId());
        } else {
          sender.onStatusMessage(status, frame, length, source, conductor);
        }
      } else if (type == HeaderFlyweight.HDR_TYPE_NAK) {
        nak.wrap(frame);
        Sending sender = senders.get(Hashing.compoundKey(nak.sessionId(), nak.streamId()));
        if (sender != null) sender.onNakMessage(nak, frame, length, source);
      }
    }
  }
}
