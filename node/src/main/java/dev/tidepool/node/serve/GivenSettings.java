package dev.tidepool.node.serve;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueType;
import dev.tidepool.node.cli.BadInputException;
import dev.tidepool.node.cli.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Settings as the operator wrote them. A flag beats the file, and each error says where to look.
 */
final class GivenSettings {
  /** Refuses with an {@link IllegalArgumentException} whose message is a sentence. */
  interface Parser<F, T> {
    T parse(F given) throws IOException;
  }

  private final Map<Setting, List<String>> flags;
  private final Config file;
  private final Path fileFolder;

  GivenSettings(Map<Setting, List<String>> flags, @Nullable Path configFile) {
    this.flags = flags;
    file = configFile == null ? ConfigFactory.empty() : read(configFile);
    fileFolder = configFile == null ? Path.of("") : configFile.resolveSibling("");
    List<String> known = Stream.of(Setting.values()).map(setting -> setting.key).toList();
    for (String key : new TreeSet<>(file.root().keySet())) {
      if (known.contains(key)) continue;
      throw new BadInputException(
          "There is no setting %s (%s). The settings are %s."
              .formatted(Text.quoted(key), placeOf(key), String.join(", ", known)));
    }
  }

  boolean has(Setting setting) {
    return !texts(setting).isEmpty();
  }

  <T> Optional<T> one(Setting setting, Parser<String, T> parser) {
    if (texts(setting).size() > 1) throw bad(setting, "It takes one value, not a list.");
    return all(setting, parser).stream().findFirst();
  }

  <T> List<T> all(Setting setting, Parser<String, T> parser) {
    var values = new ArrayList<T>();
    for (String text : texts(setting)) {
      try {
        if (text.isBlank()) throw bad(setting, "It must not be empty.");
        values.add(parser.parse(text));
      } catch (NoSuchFileException e) {
        throw bad(setting, "There is no file %s.".formatted(e.getFile()));
      } catch (IOException e) {
        throw bad(setting, "Cannot read %s (%s).".formatted(text, e));
      } catch (IllegalArgumentException e) {
        throw bad(setting, String.valueOf(e.getMessage()));
      }
    }
    return values;
  }

  /** A path in the file starts at the file's folder, wherever the node is started from. */
  <T> Parser<String, T> atPath(Setting setting, Parser<Path, T> parser) {
    return text ->
        parser.parse(flags.containsKey(setting) ? Path.of(text) : fileFolder.resolve(text));
  }

  BadInputException bad(Setting setting, String problem) {
    boolean inFile = !flags.containsKey(setting) && file.hasPath(setting.key);
    return new BadInputException(
        "Check the setting \"%s\" (%s). %s"
            .formatted(setting.key, inFile ? placeOf(setting.key) : setting.flag, problem));
  }

  private List<String> texts(Setting setting) {
    if (flags.containsKey(setting)) return flags.get(setting);
    if (!file.hasPath(setting.key)) return List.of();
    try {
      return file.getValue(setting.key).valueType() == ConfigValueType.LIST
          ? file.getStringList(setting.key)
          : List.of(file.getString(setting.key));
    } catch (ConfigException.WrongType | ConfigException.Null e) {
      throw bad(setting, "It takes a plain value or a list of them, not a block.");
    }
  }

  private String placeOf(String key) {
    ConfigValue value = requireNonNull(file.root().get(key));
    return value.origin().filename() + ", line " + value.origin().lineNumber();
  }

  private static Config read(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new BadInputException("Check --config. There is no file %s.".formatted(file));
    }
    try {
      return ConfigFactory.parseFile(
              file.toFile(),
              ConfigParseOptions.defaults().setAllowMissing(false).setSyntax(ConfigSyntax.CONF))
          .resolve();
    } catch (ConfigException e) {
      throw new BadInputException(
          "Cannot read the settings: %s. A value with a colon, such as an address, needs double quotes."
              .formatted(e.getMessage()),
          e);
    }
  }
}
