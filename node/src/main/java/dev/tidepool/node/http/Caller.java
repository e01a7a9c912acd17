package dev.tidepool.node.http;

/**
 * Who holds a token.
 *
 * @param operator whether it may write in other apps' names and copy the whole node
 * @param secretId the secret that it logged in with; empty on a node that asks for none
 */
public record Caller(String appId, boolean operator, String secretId) {}
