package dev.tidepool.runtime.aql.syntax;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;

/** Parses texts, and keeps the plans of recent ones. Any thread may use it. */
public final class RecentQueries {
  /** A plan takes up to about 100 bytes for each character. */
  private static final int MAX_CHARACTERS = 100_000;

  private static final int CHARACTERS_PER_ENTRY = 20;

  private record Asked(String text, String appId) {}

  private final Cache<Asked, ParsedQuery> plans =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CHARACTERS)
          .<Asked, ParsedQuery>weigher(
              (asked, query) -> CHARACTERS_PER_ENTRY + asked.text.length() + asked.appId.length())
          .build();

  /** Throws as {@link ParsedQuery#of} does. */
  public ParsedQuery parse(String text, Caller caller) {
    var asked = new Asked(text, caller.appId());
    ParsedQuery query = plans.getIfPresent(asked);
    if (query != null) return query;
    query = ParsedQuery.of(text, caller);
    if (query.isReusable()) plans.put(asked, query);
    return query;
  }
}
