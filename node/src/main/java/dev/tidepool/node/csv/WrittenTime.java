package dev.tidepool.node.csv;

import java.time.Duration;
import java.time.LocalDate;
import java.time.Month;
import java.time.YearMonth;
import java.time.format.TextStyle;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date and time as people write it, with each date that it could mean.
 *
 * @param dates by the order of fields that gives them; never empty
 * @param shortYear whether the year has two digits, and so could be taken for the day
 */
record WrittenTime(
    Map<DateOrder, LocalDate> dates,
    boolean shortYear,
    boolean namedMonth,
    Duration clock,
    @Nullable String zone) {

  private static final int MAX_LENGTH = 100;
  private static final String FIELD = "(\\d{1,4}|\\p{L}{3,})(?:st|nd|rd|th)?";
  private static final String GAP = "(?: de | of |[-/., 年月]+)";
  private static final String WEEKDAY = "(?:\\p{L}{2,}\\.?,? )??";
  private static final String CLOCK =
      "(?<hour>\\d{1,2})(?:[:.](?<minute>\\d\\d)(?:[:.](?<second>\\d\\d)(?:[.,:](?<fraction>\\d{1,9}))?)?"
          + "|(?= ?[ap]\\.? ?m))(?: ?(?<half>[ap])\\.? ?m\\.?)?";
  private static final String OFFSET = "[+-]\\d{1,2}(?::?\\d\\d)?";
  private static final String ZONE =
      "(?: ?(?:utc|gmt)?(?<offset>"
          + OFFSET
          + ")(?: ?\\[.+]| \\(.+\\)| [a-z]{3,5})?| ?(?<zone>[a-z][\\w/-]*))?";
  private static final Pattern SPELLING =
      Pattern.compile(
          WEEKDAY
              + FIELD
              + GAP
              + FIELD
              + GAP
              + FIELD
              + "[.日]?(?:(?:,? at |,? |[t_-]| - )"
              + CLOCK
              + ")?"
              + ZONE,
          Pattern.CASE_INSENSITIVE);

  /** ISO 8601 without its dashes and colons, as in {@code 20240131T054300Z}. */
  private static final Pattern COMPACT =
      Pattern.compile(
          "((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)(?:[T _]?(\\d\\d):?(\\d\\d)(?::?(\\d\\d))?((?:[.Z+-].*)?))?");

  /** What Unix's {@code date} and Java's {@code Date} print: the year comes last. */
  private static final Pattern YEAR_LAST =
      Pattern.compile("(\\p{L}{3} \\p{L}{3} \\d{1,2}) (\\d\\d:.+) (\\d{4})");

  private static final Pattern SPACES = Pattern.compile("\\h+");
  private static final Map<String, Integer> MONTHS = monthNames();

  static Optional<WrittenTime> parse(String cell) {
    if (cell.length() > MAX_LENGTH) return Optional.empty();
    Matcher parts = SPELLING.matcher(respelled(SPACES.matcher(cell).replaceAll(" ")));
    if (!parts.matches()) return Optional.empty();
    List<String> fields = List.of(parts.group(1), parts.group(2), parts.group(3));
    var dates = new EnumMap<DateOrder, LocalDate>(DateOrder.class);
    for (DateOrder order : DateOrder.values()) {
      date(fields, order).ifPresent(date -> dates.put(order, date));
    }
    if (dates.isEmpty()) return Optional.empty();
    boolean shortYear = dates.keySet().stream().allMatch(o -> fields.get(o.year).length() == 2);
    boolean namedMonth = !fields.stream().allMatch(WrittenTime::isNumber);
    String zone = parts.group("offset") != null ? parts.group("offset") : parts.group("zone");
    // "2024-01-31-05" is more likely a date and an hour than a date and an offset.
    if (zone != null && parts.group("hour") == null) return Optional.empty();
    return clock(parts).map(clock -> new WrittenTime(dates, shortYear, namedMonth, clock, zone));
  }

  /** A four-digit year in front, or a month's name beside one, leaves no doubt. */
  boolean dependsOnOrder() {
    return shortYear || !(namedMonth || dates.containsKey(DateOrder.YEAR_FIRST));
  }

  Reading on(LocalDate date) {
    return new Reading(date.atStartOfDay().plus(clock), zone);
  }

  private static String respelled(String text) {
    Matcher compact = COMPACT.matcher(text);
    if (compact.matches()) {
      if (compact.group(4) == null) return compact.replaceFirst("$1-$2-$3");
      return compact.replaceFirst(
          compact.group(6) == null ? "$1-$2-$3 $4:$5$7" : "$1-$2-$3 $4:$5:$6$7");
    }
    Matcher yearLast = YEAR_LAST.matcher(text);
    return yearLast.matches() ? yearLast.replaceFirst("$1 $3 $2") : text;
  }

  private static Optional<LocalDate> date(List<String> fields, DateOrder order) {
    String year = fields.get(order.year);
    String month = fields.get(order.month);
    String day = fields.get(order.day);
    if (!isNumber(year) || year.length() % 2 != 0 || !isNumber(day) || day.length() > 2) {
      return Optional.empty();
    }
    int fullYear = Integer.parseInt(year);
    if (year.length() == 2) fullYear += fullYear < 69 ? 2000 : 1900; // The pivot of POSIX.
    int monthNumber =
        isNumber(month) ? Integer.parseInt(month) : MONTHS.getOrDefault(key(month), 0);
    if (monthNumber < 1 || monthNumber > 12) return Optional.empty();
    YearMonth inMonth = YearMonth.of(fullYear, monthNumber);
    int dayNumber = Integer.parseInt(day);
    return inMonth.isValidDay(dayNumber) ? Optional.of(inMonth.atDay(dayNumber)) : Optional.empty();
  }

  private static Optional<Duration> clock(Matcher parts) {
    int hour = number(parts.group("hour"));
    int minute = number(parts.group("minute"));
    int second = number(parts.group("second"));
    String fraction = Objects.requireNonNullElse(parts.group("fraction"), "");
    String half = parts.group("half");
    if (minute > 59 || second > 59 || (half != null && hour > 12)) return Optional.empty();
    if (half != null) hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    Duration clock =
        Duration.ofSeconds(
            hour * 3600L + minute * 60L + second, number((fraction + "000000000").substring(0, 9)));
    return clock.compareTo(Duration.ofDays(1)) <= 0 ? Optional.of(clock) : Optional.empty();
  }

  private static int number(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private static boolean isNumber(String field) {
    return Character.isDigit(field.charAt(0));
  }

  private static String key(String monthName) {
    return monthName.toLowerCase(Locale.ROOT).replace(".", "");
  }

  /** No name or abbreviation stands for two different months in these languages. */
  private static Map<String, Integer> monthNames() {
    var months = new HashMap<>(Map.of("sept", 9, "mrz", 3, "mär", 3));
    for (String language : List.of("en", "de", "fr", "es", "it", "nl", "pt")) {
      for (Month month : Month.values()) {
        for (TextStyle style : List.of(TextStyle.FULL, TextStyle.SHORT)) {
          months.put(
              key(month.getDisplayName(style, Locale.forLanguageTag(language))), month.getValue());
        }
      }
    }
    return Map.copyOf(months);
  }
}
