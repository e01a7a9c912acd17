package dev.tidepool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;

/** The rules for text that identifies something. */
final class Names {
  private Names() {}

  /** In Unicode NFC, so that a tag is the same however a keyboard composed it. */
  static String tag(String name) {
    return isPlain(name) ? name : Normalizer.normalize(checked(name, "A tag"), Normalizer.Form.NFC);
  }

  static String checked(String text, String what) {
    if (text.isEmpty()) throw new IllegalArgumentException(what + " must not be empty.");
    // UTF-8 would store half a pair as '?', and the text would no longer equal itself.
    if (!isPlain(text) && !UTF_8.newEncoder().canEncode(text)) {
      throw new IllegalArgumentException(what + " must not hold half a surrogate pair: " + text);
    }
    return text;
  }

  private static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 127) return false;
    }
    return !text.isEmpty();
  }
}
