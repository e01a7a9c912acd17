package dev.tidepool;

import java.util.Optional;
import java.util.ServiceLoader;

/** How {@link Where#parse} reaches the grammar. The runtime provides it as a service. */
public interface TagExpressions {
  Selection read(String text);

  static Selection parse(String text) {
    final class Provided {
      static final Optional<TagExpressions> READER =
          ServiceLoader.load(TagExpressions.class, TagExpressions.class.getClassLoader())
              .findFirst();
    }
    return Provided.READER
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "Parsing a tag expression needs tidepool-runtime on the class path."))
        .read(text);
  }
}
