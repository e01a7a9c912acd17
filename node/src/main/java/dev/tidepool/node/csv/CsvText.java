package dev.tidepool.node.csv;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.tidepool.node.cli.BadInputException;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text of a file, which can be cut into rows at any separator. */
final class CsvText {
  private static final long MAX_BYTES = 500_000_000;
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
  private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=(.)\"?\\R");

  /** Spreadsheets also pad with no-break spaces, which {@link String#strip} leaves. */
  private static final String PADDING = "\u00a0\u2007\u202f\u200b\ufeff";

  private static final CsvFactory CSV =
      CsvFactory.builder().enable(CsvParser.Feature.TRIM_SPACES).build();

  /**
   * The rows that could be read.
   *
   * @param brokenLine where a row starts whose quotes do not pair up, and reading had to stop
   */
  record Split(List<Row> rows, OptionalInt brokenLine) {}

  private final String text;

  private CsvText(String text) {
    this.text = text.startsWith("\ufeff") ? text.substring(1) : text;
  }

  static CsvText read(Path file, Charset encoding) {
    if (!Files.exists(file) || Files.isDirectory(file)) {
      throw new BadInputException(
          "There is no file %s. Give the path of a CSV file.".formatted(file));
    }
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw new BadInputException("%s is larger than 500 MB. Split it.".formatted(file));
      }
      return new CsvText(Files.readString(file, encoding));
    } catch (CharacterCodingException e) {
      throw new BadInputException(
          "%s is not %s text. Save it as \"CSV UTF-8\", or name its encoding, as in --encoding windows-1252 or --encoding UTF-16."
              .formatted(file, encoding),
          e);
    } catch (IOException e) {
      throw new BadInputException(
          "Cannot read %s (%s). Check that you may read it.".formatted(file, e), e);
    }
  }

  /** Excel's {@code sep=} line names the separator. Otherwise it is one of the usual ones. */
  List<Character> possibleSeparators() {
    Matcher declared = SEPARATOR_LINE.matcher(text);
    return declared.lookingAt() ? List.of(declared.group(1).charAt(0)) : SEPARATORS;
  }

  /** Empty rows are left out. */
  Split split(char separator, int maxRows) {
    var rows = new ArrayList<Row>();
    int line = 1;
    try (CsvParser parser = CSV.createParser(new StringReader(text))) {
      parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
      while (rows.size() < maxRows && parser.nextToken() == JsonToken.START_ARRAY) {
        var cells = new ArrayList<String>();
        int lineBreaks = 0;
        while (parser.nextToken() == JsonToken.VALUE_STRING) {
          String cell = parser.getText();
          lineBreaks += lineBreaksIn(cell);
          cells.add(unpadded(cell));
        }
        if (!cells.stream().allMatch(String::isEmpty)) rows.add(new Row(line, cells));
        line += 1 + lineBreaks;
      }
    } catch (JsonProcessingException badQuotes) {
      return new Split(rows, OptionalInt.of(line));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Split(rows, OptionalInt.empty());
  }

  private static int lineBreaksIn(String cell) {
    if (cell.indexOf('\n') < 0 && cell.indexOf('\r') < 0) return 0;
    return (int) (cell + ".").lines().count() - 1;
  }

  private static String unpadded(String cell) {
    int start = 0;
    int end = cell.length();
    while (start < end && isPadding(cell.charAt(start))) start++;
    while (start < end && isPadding(cell.charAt(end - 1))) end--;
    return cell.substring(start, end);
  }

  private static boolean isPadding(char c) {
    return c <= ' ' || Character.isWhitespace(c) || PADDING.indexOf(c) >= 0;
  }
}
