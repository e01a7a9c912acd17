package dev.tidepool.node.serve;

import static java.util.Objects.requireNonNull;

import dev.tidepool.Fish;
import dev.tidepool.twins.CaseFish;
import dev.tidepool.twins.MachineFish;
import dev.tidepool.twins.RobotFish;
import dev.tidepool.twins.WorkpieceFish;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.jar.JarFile;
import java.util.zip.ZipException;

/** The built-in fish, and those of users' jars. */
public final class FishCatalogue {
  private final Map<String, Fish<?, ?>> byName = new TreeMap<>();

  public FishCatalogue() {
    List.<Fish<?, ?>>of(new WorkpieceFish(), new MachineFish(), new RobotFish(), new CaseFish())
        .forEach(this::add);
  }

  /**
   * Adds the fish that the jar lists as services, and gives them.
   *
   * @throws IllegalArgumentException if it has none, or one that cannot be used
   */
  public List<Fish<?, ?>> addJar(Path jar) throws IOException {
    String list = "META-INF/services/" + Fish.class.getName();
    try {
      new JarFile(jar.toFile()).close();
    } catch (ZipException e) {
      throw new IllegalArgumentException(jar + " is not a jar. Build it again.", e);
    }
    // It stays open for as long as the fish live, since classes are loaded when first used.
    var loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, Fish.class.getClassLoader());
    var found = new ArrayList<Fish<?, ?>>();
    try {
      for (Fish<?, ?> fish : ServiceLoader.load(Fish.class, loader)) {
        if (fish.getClass().getClassLoader() != loader) continue;
        requireNonNull(fish.type(), fish.getClass().getName() + ".type() gave null");
        found.add(fish);
      }
    } catch (ServiceConfigurationError | LinkageError | RuntimeException e) {
      throw new IllegalArgumentException(
          "Cannot load the fish of %s: %s%s. Each class in %s must be public, implement Fish, have a public constructor without parameters, and find its libraries in the jar."
              .formatted(jar, e, e.getCause() == null ? "" : ", because of " + e.getCause(), list),
          e);
    }
    if (found.isEmpty()) {
      throw new IllegalArgumentException(
          "%s lists no fish. Name their classes, one a line, in its file %s.".formatted(jar, list));
    }
    found.forEach(this::add);
    return found;
  }

  public List<Fish<?, ?>> all() {
    return List.copyOf(byName.values());
  }

  private void add(Fish<?, ?> fish) {
    String name = fish.type().name();
    Fish<?, ?> other = byName.putIfAbsent(name, fish);
    if (other != null) {
      throw new IllegalArgumentException(
          "Both %s and %s have the type \"%s\". Give one another name."
              .formatted(other.getClass().getName(), fish.getClass().getName(), name));
    }
  }
}
