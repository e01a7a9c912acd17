package dev.tidepool.node.http;

import dev.tidepool.runtime.aeron.HostPort;
import java.net.InetAddress;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where the API listens, and whom it lets in.
 *
 * @param ip what the address's host stands for
 * @param hosts further names that callers may know the node by, in lower case
 * @param origins the web pages that may call, such as {@code https://hmi.example.com}
 * @param maxSubscriptions how many queries, subscriptions, watches and sockets may be open
 */
public record HttpSettings(
    HostPort address,
    InetAddress ip,
    @Nullable Tls tls,
    Set<String> hosts,
    Set<String> origins,
    int maxSubscriptions) {}
