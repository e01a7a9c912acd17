package dev.tidepool.node.csv;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.tidepool.node.cli.BadInputException;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The text of a file. Its start can be cut into rows at any separator, and then the whole is read
 * once, so it may be a pipe.
 */
final class CsvText implements AutoCloseable {
  private static final int SEPARATOR_LINE_LENGTH = 10;
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
  private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=(.)\"?\\R");

  /** Spreadsheets also pad with no-break spaces, which {@link String#strip} leaves. */
  private static final String PADDING = "\u00a0\u2007\u202f\u200b\ufeff";

  private static final CsvFactory CSV =
      CsvFactory.builder()
          .enable(CsvParser.Feature.TRIM_SPACES)
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          .build();

  private final Path file;
  private final Charset encoding;
  private final InputStream bytes;

  CsvText(Path file, Charset encoding) {
    this.file = file;
    this.encoding = encoding;
    if (!Files.exists(file) || Files.isDirectory(file)) {
      throw new BadInputException(
          "There is no file %s. Give the path of a CSV file.".formatted(file));
    }
    try {
      bytes = new BufferedInputStream(new FileInputStream(file.toFile()));
    } catch (IOException e) {
      throw unreadable(e);
    }
    bytes.mark(Integer.MAX_VALUE);
  }

  /** Excel's {@code sep=} line names the separator. Otherwise it is one of the usual ones. */
  List<Character> possibleSeparators() {
    var start = CharBuffer.allocate(SEPARATOR_LINE_LENGTH);
    try {
      if (fromStart(Integer.MAX_VALUE).read(start) < 0) return SEPARATORS;
    } catch (IOException e) {
      throw unreadable(e);
    }
    Matcher declared = SEPARATOR_LINE.matcher(start.flip());
    return declared.lookingAt() ? List.of(declared.group(1).charAt(0)) : SEPARATORS;
  }

  /** It stops early at a row whose quotes do not pair up. */
  List<Row> firstRows(char separator, int maxRows) {
    var rows = new ArrayList<Row>();
    split(separator, Integer.MAX_VALUE, row -> rows.add(row) && rows.size() < maxRows);
    return rows;
  }

  /** Nothing can be read after it. */
  void forEachRow(char separator, Consumer<Row> action) {
    long brokenLine =
        split(
            separator,
            0,
            row -> {
              action.accept(row);
              return true;
            });
    if (brokenLine > 0) {
      throw new BadInputException(
          "Line %d: a quoted cell is not closed, or text follows its closing quote. Write a quote within a cell as two."
              .formatted(brokenLine));
    }
  }

  @Override
  public void close() throws IOException {
    bytes.close();
  }

  /** Leaves out empty rows. Gives the line of a row whose quotes do not pair up, or 0. */
  private long split(char separator, int keptBytes, Predicate<Row> takeAndGoOn) {
    long line = 1;
    try (CsvParser parser = CSV.createParser(fromStart(keptBytes))) {
      parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
      while (parser.nextToken() == JsonToken.START_ARRAY) {
        var cells = new ArrayList<String>();
        int lineBreaks = 0;
        while (parser.nextToken() == JsonToken.VALUE_STRING) {
          String cell = parser.getText();
          lineBreaks += lineBreaksIn(cell);
          cells.add(unpadded(cell));
        }
        boolean empty = cells.stream().allMatch(String::isEmpty);
        if (!empty && !takeAndGoOn.test(new Row(line, cells, null))) break;
        line += 1 + lineBreaks;
      }
      return 0;
    } catch (JsonProcessingException badQuotes) {
      return line;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** Past so many bytes there is no way back to the start. */
  private Reader fromStart(int keptBytes) throws IOException {
    bytes.reset();
    bytes.mark(keptBytes);
    var text = new BufferedReader(new InputStreamReader(bytes, encoding.newDecoder()));
    text.mark(1);
    if (text.read() != '\ufeff') text.reset();
    return text;
  }

  private BadInputException unreadable(IOException cause) {
    return new BadInputException(
        cause instanceof CharacterCodingException
            ? "%s is not %s text. Save it as \"CSV UTF-8\", or name its encoding, as in --encoding windows-1252 or --encoding UTF-16."
                .formatted(file, encoding)
            : "Cannot read %s (%s). Check that you may read it.".formatted(file, cause),
        cause);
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
