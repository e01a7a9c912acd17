package dev.tidepool.node.http.routes;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys so far of the JSON objects that a parser stands in. */
final class OpenObjects {
  /** Up to here, looking through the keys is quicker than hashing them. */
  private static final int FEW = 16;

  private static final class Keys {
    final String[] few = new String[FEW];
    int count;
    @Nullable Set<String> more;
  }

  private final List<Keys> byDepth = new ArrayList<>();
  private int depth = -1;

  void enter() {
    if (++depth == byDepth.size()) byDepth.add(new Keys());
  }

  void leave() {
    Keys keys = byDepth.get(depth--);
    keys.count = 0;
    keys.more = null;
  }

  /** False if the innermost object already has the key. */
  boolean add(String key) {
    Keys keys = byDepth.get(depth);
    for (int i = 0; i < keys.count; i++) {
      if (keys.few[i].hashCode() == key.hashCode() && keys.few[i].equals(key)) return false;
    }
    if (keys.count < FEW) {
      keys.few[keys.count++] = key;
      return true;
    }
    if (keys.more == null) keys.more = new HashSet<>();
    return keys.more.add(key);
  }
}
