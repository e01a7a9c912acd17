package dev.tidepool.runtime.aeron;

import dev.tidepool.runtime.security.Tunnel;
import dev.tidepool.runtime.security.Tunnels;
import io.aeron.driver.DataPacketDispatcher;
import io.aeron.driver.DriverConductorProxy;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.media.ReceiveChannelEndpoint;
import io.aeron.driver.media.SendChannelEndpoint;
import io.aeron.driver.media.UdpChannel;
import io.aeron.driver.media.UdpTransportPoller;
import io.aeron.logbuffer.FrameDescriptor;
import io.aeron.protocol.DataHeaderFlyweight;
import io.aeron.protocol.HeaderFlyweight;
import io.aeron.protocol.NakFlyweight;
import io.aeron.protocol.StatusMessageFlyweight;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.status.AtomicCounter;
import org.jspecify.annotations.Nullable;

/**
 * Makes a driver send and receive through tunnels, all on one socket, where Aeron would open a
 * plain one for each peer. So a node needs one port, answers find their way back through NAT, and
 * an idle thread can sleep on that socket. It relies on the driver's sender and receiver sharing a
 * thread.
 */
final class TunnelEndpoints {
  /** How many datagrams that are not for Aeron are read before it gets its turn again. */
  private static final int MAX_SKIPPED = 64;

  private final SwarmSocket socket;
  private final Tunnels tunnels;

  /** All publications name one address, so there is one at a time. */
  private @Nullable Sending sending;

  TunnelEndpoints(SwarmSocket socket, Tunnels tunnels) {
    this.socket = socket;
    this.tunnels = tunnels;
  }

  MediaDriver.Context installIn(MediaDriver.Context driver) {
    return driver
        .sendChannelEndpointSupplier(
            (channel, status, context) -> sending = new Sending(channel, status, context))
        .receiveChannelEndpointSupplier(Receiving::new);
  }

  /** Without a tunnel it is lost. Reported as unsent, it would be tried again in a tight loop. */
  private int sendThrough(@Nullable Tunnel tunnel, byte[] frames) {
    return tunnel == null || tunnel.send(frames) ? frames.length : 0;
  }

  private static byte[] bytesOf(ByteBuffer frames) {
    byte[] bytes = new byte[frames.remaining()];
    frames.get(bytes);
    return bytes;
  }

  private final class Sending extends SendChannelEndpoint {
    private final DataHeaderFlyweight header = new DataHeaderFlyweight();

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

    /** Data and setup frames have their session and stream in the same place. */
    @Override
    public int send(ByteBuffer datagram) {
      byte[] frames = bytesOf(datagram);
      header.wrap(frames);
      return sendThrough(
          tunnels.find(header.sessionId(), header.streamId() == Sessions.CALLS), frames);
    }
  }

  private final class Receiving extends ReceiveChannelEndpoint {
    private final StatusMessageFlyweight status = new StatusMessageFlyweight();
    private final NakFlyweight nak = new NakFlyweight();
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
      receiveDatagramChannel = socket.channel();
    }

    /** Leaves the socket open for the next driver. */
    @Override
    public void close() {
      receiveDatagramChannel = null;
      super.close();
    }

    @Override
    public @Nullable InetSocketAddress receive(ByteBuffer buffer) {
      for (int i = 0; i < MAX_SKIPPED; i++) {
        SwarmSocket.Arrival arrival = socket.receive();
        if (arrival == null) break;
        byte[] frames = tunnels.receive(bytesOf(arrival.datagram()), arrival.from());
        if (frames != null) {
          buffer.clear().put(frames);
          return arrival.from();
        }
      }
      return null;
    }

    /** Status messages and NAKs have their session and stream in the same place. */
    @Override
    public int sendTo(ByteBuffer datagram, InetSocketAddress unused) {
      byte[] frame = bytesOf(datagram);
      nak.wrap(frame);
      return sendThrough(tunnels.find(nak.sessionId(), nak.streamId() == Sessions.ANSWERS), frame);
    }

    /** Passes on what a receiver says to a sender. The driver's receiver ignores such frames. */
    @Override
    public void receiveHook(UnsafeBuffer frame, int length, InetSocketAddress source) {
      if (sending == null) return;
      int type = FrameDescriptor.frameType(frame, 0);
      if (type == HeaderFlyweight.HDR_TYPE_SM) {
        status.wrap(frame);
        sending.onStatusMessage(status, frame, length, source, conductor);
      } else if (type == HeaderFlyweight.HDR_TYPE_NAK) {
        nak.wrap(frame);
        sending.onNakMessage(nak, frame, length, source);
      }
    }
  }
}
