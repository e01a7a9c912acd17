package dev.tidepool.runtime.snapshots;

import static java.util.Objects.requireNonNull;

import dev.tidepool.runtime.bytes.ByteWriter;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.zip.CRC32C;

/**
 * A hash of some classes and of all that they name in turn. A jar other than the first class's own
 * counts as a whole, and is not followed further.
 */
final class CodeFingerprint {
  private static final int UTF8 = 1;
  private static final int CLASS = 7;

  /** A class's code cannot change once it is loaded. */
  private static final ClassValue<Map<Set<String>, UUID>> KNOWN =
      new ClassValue<>() {
        @Override
        protected Map<Set<String>, UUID> computeValue(Class<?> first) {
          return new HashMap<>();
        }
      };

  private final ClassLoader loader;
  private final Set<String> seen = new HashSet<>();
  private final Deque<String> unread = new ArrayDeque<>();
  private final ByteWriter checksums = new ByteWriter();
  private final String home;

  private CodeFingerprint(Class<?> first) throws IOException {
    loader = first.getClassLoader();
    URL own = loader.getResource(first.getName().replace('.', '/') + ".class");
    if (own == null) throw new IOException("its class file cannot be read");
    home = jarOf(own.openConnection());
  }

  static UUID of(Class<?> first, Set<String> classNames) throws IOException {
    Map<Set<String>, UUID> known = KNOWN.get(first);
    synchronized (known) {
      if (!known.containsKey(classNames)) known.put(classNames, read(first, classNames));
      return requireNonNull(known.get(classNames));
    }
  }

  private static UUID read(Class<?> first, Set<String> classNames) throws IOException {
    var fingerprint = new CodeFingerprint(first);
    classNames.forEach(name -> fingerprint.unread.add(name.replace('.', '/')));
    while (!fingerprint.unread.isEmpty()) fingerprint.add(fingerprint.unread.remove());
    return UUID.nameUUIDFromBytes(fingerprint.checksums.toBytes());
  }

  private void add(String name) throws IOException {
    URL url = seen.add(name) ? loader.getResource(name + ".class") : null;
    if (url == null || url.getProtocol().equals("jrt")) return;
    URLConnection source = url.openConnection();
    if (source instanceof JarURLConnection library && !jarOf(library).equals(home)) {
      if (seen.add(jarOf(library)))
        library.getJarFile().stream().forEach(entry -> checksums.writeNumber(entry.getCrc()));
      return;
    }
    try (InputStream in = source.getInputStream()) {
      byte[] code = in.readAllBytes();
      var crc = new CRC32C();
      crc.update(code);
      checksums.writeNumber(crc.getValue());
      unread.addAll(classesNamedIn(code));
    }
  }

  private static String jarOf(URLConnection source) {
    return source instanceof JarURLConnection jar ? jar.getJarFileURL().toString() : "";
  }

  /** Reads the constant pool, as laid out in section 4.4 of the JVM specification. */
  private static List<String> classesNamedIn(byte[] code) throws IOException {
    var in = new DataInputStream(new ByteArrayInputStream(code));
    in.skipNBytes(8);
    var texts = new String[in.readUnsignedShort()];
    var classes = new ArrayList<Integer>();
    for (int slot = 1; slot < texts.length; slot++) {
      switch (in.readUnsignedByte()) {
        case UTF8 -> texts[slot] = in.readUTF();
        case CLASS -> classes.add(in.readUnsignedShort());
        case 8, 16, 19, 20 -> in.skipNBytes(2);
        case 15 -> in.skipNBytes(3);
        case 5, 6 -> { // A long or a double fills two slots.
          in.skipNBytes(8);
          slot++;
        }
        default -> in.skipNBytes(4);
      }
    }
    return classes.stream().map(slot -> texts[slot]).toList();
  }
}
