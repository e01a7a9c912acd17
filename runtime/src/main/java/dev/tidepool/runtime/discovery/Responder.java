package dev.tidepool.runtime.discovery;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.jmdns.ServiceInfo;
import javax.jmdns.impl.DNSEntry;
import javax.jmdns.impl.DNSOutgoing;
import javax.jmdns.impl.DNSRecord;
import javax.jmdns.impl.JmDNSImpl;
import javax.jmdns.impl.ServiceInfoImpl;
import javax.jmdns.impl.constants.DNSConstants;
import javax.jmdns.impl.constants.DNSRecordClass;
import org.jspecify.annotations.Nullable;

/**
 * JmDNS on one address, with one service. It goes beneath JmDNS's API, which takes seconds to
 * close, announces only every half hour, and remembers all that it hears for an hour.
 */
final class Responder implements AutoCloseable {
  private static final String TYPE = "_tidepool._udp.local.";
  private static final int TTL_SECONDS = 120;

  private final Map<String, String> properties;
  private final ServiceInfoImpl service;
  private final Mdns mdns;

  /** Asks who else is there. */
  Responder(InetAddress address, int port, Map<String, String> properties) throws IOException {
    this.properties = properties;
    String name = "tidepool-" + UUID.randomUUID();
    service = (ServiceInfoImpl) ServiceInfo.create(TYPE, name, port, 0, 0, properties);
    // JmDNS would ask DNS for the name of an address that has none.
    mdns = new Mdns(InetAddress.getByAddress(name, address.getAddress()), name);
    mdns.registerService(service);
    mdns.startServiceResolver(TYPE);
  }

  /** Whether it works, and says just this. */
  boolean says(@Nullable Map<String, String> wanted) {
    return !mdns.failed && properties.equals(wanted);
  }

  void announce() {
    send(TTL_SECONDS);
  }

  /** The nodes' records that have come since the last call. */
  List<ServiceInfo> takeHeard() {
    Collection<DNSEntry> entries = mdns.getCache().allValues();
    mdns.getCache().clear();
    var heard = new ArrayList<ServiceInfo>();
    for (DNSEntry entry : entries) {
      if (entry instanceof DNSRecord.Text text
          && text.getKey().endsWith(TYPE)
          && text.getTTL() > 1) {
        heard.add(text.getServiceInfo());
      }
    }
    return heard;
  }

  @Override
  public void close() {
    send(0);
    mdns.close();
  }

  private void send(int ttlSeconds) {
    try {
      var message = new DNSOutgoing(DNSConstants.FLAGS_QR_RESPONSE | DNSConstants.FLAGS_AA);
      for (DNSRecord record :
          service.answers(
              DNSRecordClass.CLASS_ANY, DNSRecordClass.UNIQUE, ttlSeconds, mdns.getLocalHost())) {
        message.addAnswer(record, 0);
      }
      mdns.send(message);
    } catch (IOException e) {
      mdns.failed = true;
    }
  }

  private static final class Mdns extends JmDNSImpl {
    volatile boolean failed;

    Mdns(InetAddress address, String name) throws IOException {
      super(address, name);
    }

    /**
     * Only multicast, which stays on this interface. JmDNS would answer a query that is sent
     * straight to its port from anywhere, with more than the query's length.
     */
    @Override
    public void send(DNSOutgoing message) {
      InetSocketAddress to = message.getDestination();
      try {
        if (to == null || to.getAddress().isMulticastAddress()) super.send(message);
      } catch (IOException e) {
        failed = true;
      }
    }

    /** The address is most likely gone, so it is for {@link Discovery} to start afresh. */
    @Override
    public void recover() {
      failed = true;
    }

    /** It would keep every type that anybody mentions. */
    @Override
    public boolean registerServiceType(String type) {
      return type.equals(TYPE) && super.registerServiceType(type);
    }

    /** One goodbye has been sent, where JmDNS would send three, a second apart. */
    @Override
    public void unregisterAllServices() {}

    @Override
    public boolean waitForCanceled(long timeoutMillis) {
      return true;
    }
  }
}
