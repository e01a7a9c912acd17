package dev.tidepool.node.csv;

import dev.tidepool.node.csv.CsvOptions.RepeatedHour;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns local times into instants, by the zone that a cell names or else by the file's. */
record Zones(ZoneId fileZone, @Nullable RepeatedHour repeatedHour) {
  private static final Set<String> UTC_NAMES = Set.of("Z", "UT", "UTC", "GMT");
  private static final Pattern ONE_DIGIT_HOUR = Pattern.compile("^([+-])(\\d:?\\d\\d)$");
  private static final DateTimeFormatter ABBREVIATION = DateTimeFormatter.ofPattern("z", Locale.US);

  Instant instantOf(Reading reading) {
    String name = reading.zone();
    LocalDateTime local = reading.local();
    if (name == null) return in(fileZone, local);
    if (UTC_NAMES.contains(name.toUpperCase(Locale.ROOT))) return local.toInstant(ZoneOffset.UTC);
    if (name.chars().allMatch(Character::isLetter)) return abbreviated(name, local);
    try {
      return in(ZoneId.of(ONE_DIGIT_HOUR.matcher(name).replaceFirst("$10$2")), local);
    } catch (DateTimeException unknown) {
      throw new BadValueException("names a zone that does not exist.");
    }
  }

  private Instant in(ZoneId zone, LocalDateTime local) {
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    if (offsets.isEmpty()) {
      throw new BadValueException(
          "never happened in %s, where the clocks skipped it. Check --zone.".formatted(zone));
    }
    if (offsets.size() > 1 && repeatedHour == null) {
      throw new BadValueException(
          "happened twice in %s, where the clocks went back. Give --repeated-hour first or second."
              .formatted(zone));
    }
    return local.toInstant(
        offsets.get(repeatedHour == RepeatedHour.SECOND ? offsets.size() - 1 : 0));
  }

  /** CST is used in Chicago, Havana and Shanghai, so an abbreviation counts only within a zone. */
  private Instant abbreviated(String name, LocalDateTime local) {
    for (ZoneOffset offset : fileZone.getRules().getValidOffsets(local)) {
      ZonedDateTime time = ZonedDateTime.ofStrict(local, offset, fileZone);
      if (ABBREVIATION.format(time).equalsIgnoreCase(name)) return time.toInstant();
    }
    throw new BadValueException(
        "ends in %s, which is not the name of --zone at that time. Give the region that uses it, as in --zone Europe/Berlin for CET."
            .formatted(name));
  }
}
