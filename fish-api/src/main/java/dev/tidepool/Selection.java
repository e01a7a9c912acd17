package dev.tidepool;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The condition within a {@link Where}, without its event types. */
public sealed interface Selection {
  Selection ALL = new And(List.of());
  Selection NONE = new Or(List.of());

  /** Whether the event is selected on the node with this id. */
  boolean matches(Metadata event, String nodeId);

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
    public boolean matches(Metadata event, String nodeId) {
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
    public boolean matches(Metadata event, String nodeId) {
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
    public boolean matches(Metadata event, String nodeId) {
      return event.isFrom(nodeId);
    }

    @Override
    public String toString() {
      return "isLocal";
    }
  }

  /** Events that every part selects. */
  record And(List<Selection> parts) implements Selection {
    public And {
      parts = List.copyOf(parts);
    }

    @Override
    public boolean matches(Metadata event, String nodeId) {
      for (Selection part : parts) {
        if (!part.matches(event, nodeId)) return false;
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
    public Or {
      parts = List.copyOf(parts);
    }

    @Override
    public boolean matches(Metadata event, String nodeId) {
      for (Selection part : parts) {
        if (part.matches(event, nodeId)) return true;
      }
      return false;
    }

    @Override
    public String toString() {
      if (parts.isEmpty()) return "noEvents";
      return parts.stream().map(Selection::toString).collect(Collectors.joining(" | "));
    }
  }
}
