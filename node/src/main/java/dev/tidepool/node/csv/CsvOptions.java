package dev.tidepool.node.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options of every command that reads a CSV file. */
public final class CsvOptions {
  /** Which of the two equal local times is meant when daylight saving ends. */
  enum RepeatedHour {
    FIRST,
    SECOND
  }

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      converter = ZoneConverter.class,
      description =
          "The zone of times that name none, such as Europe/Berlin or +01:00. Default: UTC.")
  ZoneId zone = ZoneOffset.UTC;

  @Option(
      names = "--date-order",
      paramLabel = "ORDER",
      converter = DateOrder.Converter.class,
      description = "day-first, month-first or year-first. Default: the one that fits all dates.")
  @Nullable DateOrder dateOrder;

  @Option(
      names = "--time-format",
      paramLabel = "FORMAT",
      converter = TimeFormat.Converter.class,
      description = {
        "spreadsheet, spreadsheet-1904, epoch-seconds, epoch-millis, epoch-micros, epoch-nanos, or a"
            + " pattern such as \"HH:mm dd/MM/yyyy\". Default: told from the values."
      })
  @Nullable TimeFormat timeFormat;

  @Option(
      names = "--repeated-hour",
      paramLabel = "WHICH",
      description = "first or second: which is meant by a time that occurs twice in --zone.")
  @Nullable RepeatedHour repeatedHour;

  @Option(
      names = "--separator",
      paramLabel = "CHAR",
      description =
          "What stands between cells. Default: comma, semicolon, tab or |, as in the header.")
  @Nullable Character separator;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      converter = CharsetConverter.class,
      description = "Such as windows-1252 or UTF-16. Default: UTF-8.")
  Charset encoding = UTF_8;

  @Option(
      names = "--skip-bad-rows",
      description = "Leaves out rows that cannot be read, and says which.")
  boolean skipBadRows;

  static final class ZoneConverter implements ITypeConverter<ZoneId> {
    @Override
    public ZoneId convert(String name) {
      try {
        return ZoneId.of(name);
      } catch (DateTimeException unknown) {
        throw new TypeConversionException(
            "\"%s\" is not a zone. Give one like Europe/Berlin or +01:00".formatted(name));
      }
    }
  }

  static final class CharsetConverter implements ITypeConverter<Charset> {
    @Override
    public Charset convert(String name) {
      try {
        return Charset.forName(name);
      } catch (IllegalArgumentException unknown) {
        throw new TypeConversionException(
            "\"%s\" is not an encoding. Give one like windows-1252 or UTF-16".formatted(name));
      }
    }
  }
}
