package dev.tidepool.runtime.aql.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * JSON in UTF-8, in a buffer that can be used again. Unlike Jackson's generator it takes names as
 * bytes and checks no structure, which matters because an event is mostly short names.
 */
public final class JsonBytes implements ValueWriter {
  private static final int LONGEST_LONG = 20;

  /** From here on, Java writes a double with an exponent. */
  private static final double PLAIN_BELOW = 1e7;

  private static final String ESCAPED = "\"\\\b\f\n\r\t";
  private static final String ESCAPES = "\"\\bfnrt";
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  /** A field's name, encoded once. */
  public static final class Name {
    private final byte[] json;

    public Name(String name) {
      var out = new JsonBytes();
      out.writeFieldName(name);
      json = out.toArray();
    }
  }

  private byte[] bytes;
  private int size;
  private boolean afterValue;
  private String recurring = "";
  private byte[] recurringJson = {'"', '"'};

  public JsonBytes() {
    this(512);
  }

  public JsonBytes(int expectedSize) {
    bytes = new byte[expectedSize];
  }

  public int size() {
    return size;
  }

  /** Valid until the next write. */
  public ByteBuffer view() {
    return ByteBuffer.wrap(bytes, 0, size);
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  public void clear() {
    size = 0;
    afterValue = false;
  }

  /** Stands in place of the comma before the next value. */
  public void writeSeparator(char separator) {
    put(separator);
    afterValue = false;
  }

  /** A value that is JSON already. */
  public void writeRaw(byte[] json) {
    beginValue(json.length);
    System.arraycopy(json, 0, bytes, size, json.length);
    size += json.length;
  }

  @Override
  public void writeNull() {
    writeBare("null");
  }

  @Override
  public void writeBoolean(boolean truth) {
    writeBare(String.valueOf(truth));
  }

  @Override
  public void writeNumber(long number) {
    beginValue(LONGEST_LONG);
    size = NumberOutput.outputLong(number, bytes, size);
  }

  @Override
  public void writeNumber(double number) {
    double thousandths = Math.rint(number * 1000);
    if (thousandths / 1000 == number && number > 0 && number < PLAIN_BELOW) {
      writeThousandths((long) thousandths);
      return;
    }
    String shortest = NumberOutput.toString(number, true);
    if (Double.isFinite(number)) writeBare(shortest);
    else writeString(shortest);
  }

  @Override
  public void writeNumber(BigInteger number) {
    writeBare(number.toString());
  }

  @Override
  public void writeNumber(BigDecimal number) {
    writeBare(number.toString());
  }

  @Override
  public void writeString(String text) {
    beginValue(text.length() + 2);
    byte[] out = bytes;
    out[size++] = '"';
    int plain = 0;
    for (int at = size; plain < text.length() && isPlain(text.charAt(plain)); plain++) {
      out[at + plain] = (byte) text.charAt(plain);
    }
    size += plain;
    for (int i = plain; i < text.length(); i++) putInString(text.charAt(i));
    put('"');
  }

  @Override
  public void writeString(byte[] utf8, int from, int to) {
    for (int i = from; i < to; i++) {
      if (isPlain(utf8[i])) continue;
      writeString(new String(utf8, from, to - from, UTF_8));
      return;
    }
    beginValue(to - from + 2);
    bytes[size] = '"';
    System.arraycopy(utf8, from, bytes, size + 1, to - from);
    size += to - from + 2;
    bytes[size - 1] = '"';
  }

  /** For a long text that is mostly the same as the last such, like a stream's id. */
  public void writeRecurringString(String text) {
    if (text.equals(recurring)) {
      writeRaw(recurringJson);
      return;
    }
    int start = afterValue ? size + 1 : size;
    writeString(text);
    recurring = text;
    recurringJson = Arrays.copyOfRange(bytes, start, size);
  }

  @Override
  public void writeFieldName(String name) {
    writeString(name);
    writeSeparator(':');
  }

  @Override
  public void writeFieldName(byte[] utf8, int from, int to) {
    writeString(utf8, from, to);
    writeSeparator(':');
  }

  public void writeFieldName(Name name) {
    writeRaw(name.json);
    afterValue = false;
  }

  @Override
  public void writeStartArray() {
    beginValue(0);
    writeSeparator('[');
  }

  @Override
  public void writeEndArray() {
    put(']');
    afterValue = true;
  }

  @Override
  public void writeStartObject() {
    beginValue(0);
    writeSeparator('{');
  }

  @Override
  public void writeEndObject() {
    put('}');
    afterValue = true;
  }

  /** Measurements are mostly such numbers, which need no search for their shortest digits. */
  private void writeThousandths(long thousandths) {
    writeNumber(thousandths / 1000);
    put('.');
    int rest = (int) (thousandths % 1000);
    do {
      put('0' + rest / 100);
      rest = rest % 100 * 10;
    } while (rest != 0);
  }

  private void writeBare(String word) {
    writeRaw(word.getBytes(ISO_8859_1));
  }

  private void beginValue(int length) {
    makeRoom(length + 1);
    if (afterValue) bytes[size++] = ',';
    afterValue = true;
  }

  private static boolean isPlain(int character) {
    return character >= ' ' && character < 0x80 && character != '"' && character != '\\';
  }

  /** Surrogates are escaped one by one, so that half a pair still gives valid UTF-8. */
  private void putInString(char character) {
    if (isPlain(character)) {
      put(character);
    } else if (character < 0x80 || Character.isSurrogate(character)) {
      int known = ESCAPED.indexOf(character);
      put('\\');
      put(known < 0 ? 'u' : ESCAPES.charAt(known));
      if (known < 0) HEX.toHexDigits(character).chars().forEach(this::put);
    } else {
      if (character >= 0x800) put(0xe0 | character >> 12);
      put(character >= 0x800 ? 0x80 | (character >> 6 & 0x3f) : 0xc0 | character >> 6);
      put(0x80 | (character & 0x3f));
    }
  }

  private void put(int oneByte) {
    makeRoom(1);
    bytes[size++] = (byte) oneByte;
  }

  private void makeRoom(int more) {
    if (more > bytes.length - size) bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * size));
  }
}
