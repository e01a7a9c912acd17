package dev.tidepool;

import java.time.Instant;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The condition within a {@link Where} or after AQL's {@code FROM}. It prints as AQL. */
public sealed interface Selection {
  Selection ALL = new And(List.of());
  Selection NONE = new Or(List.of());

  /** Whether the event is selected on a node that tells its own events in this way. */
  boolean matches(Metadata event, Predicate<Metadata> isLocal);

  static Selection allOf(List<Selection> parts) {
    var flat = new LinkedHashSet<Selection>();
    for (Selection part : parts) flat.addAll(part instanceof And and ? and.parts : List.of(part));
    return flat.size() == 1 ? flat.iterator().next() : new And(List.copyOf(flat));
  }

  static Selection anyOf(List<Selection> parts) {
    var flat = new LinkedHashSet<Selection>();
    for (Selection part : parts) flat.addAll(part instanceof Or or ? or.parts : List.of(part));
    return flat.size() == 1 ? flat.iterator().next() : new Or(List.copyOf(flat));
  }

  /** Events that carry the tag. */
  record Tagged(String tag) implements Selection {
    public Tagged {
      tag = Names.tag(tag);
    }

    @Override
    public boolean matches(Metadata event, Predicate<Metadata> isLocal) {
      return event.tags().contains(tag);
    }

    @Override
    public String toString() {
      return "'" + tag.replace("'", "''") + "'";
    }
  }

  /** Events that the app published. */
  record FromApp(String appId) implements Selection {
    private static final Pattern APP_ID = Pattern.compile("[a-z0-9-]++(?:\\.[a-z0-9-]++)*+");

    public FromApp {
      if (appId.length() > 255 || !APP_ID.matcher(appId).matches()) {
        throw new IllegalArgumentException(
            "\"%s\" is not an app id. Use up to 255 of a-z, 0-9 and '-', in groups joined by dots: com.example.line-1."
                .formatted(appId));
      }
    }

    @Override
    public boolean matches(Metadata event, Predicate<Metadata> isLocal) {
      return event.appId().equals(appId);
    }

    @Override
    public String toString() {
      return "appId(" + appId + ")";
    }
  }

  /** Events that the reading node wrote, in this run or an earlier one. */
  record Local() implements Selection {
    @Override
    public boolean matches(Metadata event, Predicate<Metadata> isLocal) {
      return isLocal.test(event);
    }

    @Override
    public String toString() {
      return "isLocal";
    }
  }

  /** Which side of a bound is selected. */
  enum Side {
    BELOW("<"),
    AT_MOST("<="),
    AT_LEAST(">="),
    ABOVE(">");

    private final String symbol;

    Side(String symbol) {
      this.symbol = symbol;
    }

    /** Whether it takes in something that compares to the bound like this. */
    public boolean includes(int comparison) {
      if (comparison == 0) return this == AT_MOST || this == AT_LEAST;
      return comparison < 0 == (this == BELOW || this == AT_MOST);
    }
  }

  /** Events by their timestamp. The bound is kept within the years 0 to 9999, as dates are. */
  record TimeBound(Side side, long micros) implements Selection {
    private static final long YEAR_0 = -62_167_219_200_000_000L;
    private static final long YEAR_10000 = 253_402_300_800_000_000L;

    public TimeBound {
      micros = Math.max(YEAR_0, Math.min(micros, YEAR_10000 - 1));
    }

    /** The instant is cut to microseconds. */
    public TimeBound(Side side, Instant instant) {
      this(
          side,
          Math.max(YEAR_0 / 1_000_000, Math.min(instant.getEpochSecond(), YEAR_10000 / 1_000_000))
                  * 1_000_000
              + instant.getLong(ChronoField.MICRO_OF_SECOND));
    }

    @Override
    public boolean matches(Metadata event, Predicate<Metadata> isLocal) {
      return side.includes(Long.compare(event.timestampMicros(), micros));
    }

    @Override
    public String toString() {
      return "TIME " + side.symbol + " " + Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }
  }

  /**
   * Events by their place in {@link Order#LOG log order}.
   *
   * @param stream a stream id, or "" for the place before every stream at that lamport
   */
  record KeyBound(Side side, long lamport, String stream) implements Selection {
    private static final Pattern STREAM = Pattern.compile("([./0-9A-Za-z]{43}-[0-9]{1,20})?");

    public KeyBound {
      if (lamport < 0) throw new IllegalArgumentException("A lamport must not be negative.");
      if (!STREAM.matcher(stream).matches()) {
        throw new IllegalArgumentException(
            "A stream id is a node id of 43 characters, '-' and a number.");
      }
    }

    @Override
    public boolean matches(Metadata event, Predicate<Metadata> isLocal) {
      int byLamport = Long.compare(event.lamport(), lamport);
      return side.includes(byLamport != 0 ? byLamport : event.stream().compareTo(stream));
    }

    @Override
    public String toString() {
      return "KEY " + side.symbol + " " + lamport + (stream.isEmpty() ? "" : "/" + stream);
    }
  }

  /** Events that every part selects. */
  record And(List<Selection> parts) implements Selection {
    public And {
      parts = List.copyOf(parts);
    }

    @Override
    public boolean matches(Metadata event, Predicate<Metadata> isLocal) {
      for (Selection part : parts) {
        if (!part.matches(event, isLocal)) return false;
      }
      return true;
    }

    @Override
    public String toString() {
      if (parts.isEmpty()) return "allEvents";
      return parts.stream()
          .map(part -> part instanceof Or ? "(" + part + ")" : part.toString())
          .collect(Collectors.joining(" & "));
    }
  }

  /** Events that some part selects. */
  record Or(List<Selection> parts) implements Selection {
    /** AQL has no word for "no events", so this stands for it. */
    static final Selection NO_KEY = new KeyBound(Side.BELOW, 0, "");

    public Or {
      parts = List.copyOf(parts);
    }

    @Override
    public boolean matches(Metadata event, Predicate<Metadata> isLocal) {
      for (Selection part : parts) {
        if (part.matches(event, isLocal)) return true;
      }
      return false;
    }

    @Override
    public String toString() {
      if (parts.isEmpty()) return NO_KEY.toString();
      return parts.stream().map(Selection::toString).collect(Collectors.joining(" | "));
    }
  }
}
