package dev.tidepool.runtime.bytes;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Spells each name out once, and then gives its number. The reader's lexicon must read all that the
 * writer's wrote, in order.
 */
public final class Lexicon {
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<String> names = new ArrayList<>();

  public void write(String name, ByteWriter out) {
    Integer number = numbers.putIfAbsent(name, numbers.size() + 1);
    out.writeNumber(number == null ? 0 : number);
    if (number == null) out.writeText(name);
  }

  public String read(ByteReader in) {
    int number = in.readIndex(names.size() + 1);
    if (number > 0) return names.get(number - 1);
    String name = in.readText();
    names.add(name);
    return name;
  }
}
