package dev.tidepool.runtime.aeron;

import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An address as a user writes it, not yet looked up. An IPv6 host keeps its brackets. */
public record HostPort(String host, int port) {
  private static final Pattern FORM =
      Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+(?:%[\\w.-]+)?]):(\\d{1,5})");
  private static final Pattern IPV4 =
      Pattern.compile("(N\\.){3}N".replace("N", "(25[0-5]|(2[0-4]|1\\d|[1-9])?\\d)"));
  private static final int MAX_PORT = 65_535;

  /** Takes port 0, which lets the system choose. */
  public static HostPort toListenOn(String text) {
    return parse(text, 0);
  }

  public static HostPort toDial(String text) {
    return parse(text, 1);
  }

  static HostPort of(InetSocketAddress address) {
    String ip = address.getAddress().getHostAddress();
    return new HostPort(ip.contains(":") ? "[" + ip + "]" : ip, address.getPort());
  }

  private static HostPort parse(String text, int lowestPort) {
    Matcher parts = FORM.matcher(text);
    int port = parts.matches() ? Integer.parseInt(parts.group(2)) : -1;
    if (port < lowestPort || port > MAX_PORT) {
      throw new IllegalArgumentException(
          "\"%s\" is not an address. Write HOST:PORT with a port from %d to %d, such as 192.168.1.7:4001 or [::1]:4001."
              .formatted(text, lowestPort, MAX_PORT));
    }
    return new HostPort(parts.group(1), port);
  }

  /** Whether {@link #resolve} needs no DNS. */
  boolean isNumeric() {
    return host.startsWith("[") || IPV4.matcher(host).matches();
  }

  /** May wait for DNS. The result is unresolved if the name is unknown. */
  InetSocketAddress resolve() {
    return new InetSocketAddress(host, port);
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
