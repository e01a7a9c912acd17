package dev.tidepool;

import java.util.List;

/**
 * A reference to an entity from another entity's event. As a selection it matches events of any
 * owner, so give their type with {@link #as}, or narrow a typed tag by it.
 */
public final class Mention extends Where<Object> {
  private final String name;

  Mention(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }

  @Override
  public List<Branch<Object>> branches() {
    return List.of(new Branch<>(Object.class, new Selection.Tagged(name)));
  }
}
