package dev.tidepool.node.http.routes;

import com.fasterxml.jackson.core.JsonGenerationException;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;

/** Turns JSON values into the log's CBOR, token by token, so that each reads back equal. */
public final class PayloadEncoder implements AutoCloseable {
  private static final CBORFactory CBOR = new CBORFactory();

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final OpenObjects objects = new OpenObjects();
  private final JsonGenerator cbor;

  public PayloadEncoder() throws IOException {
    cbor = CBOR.createGenerator(bytes);
  }

  /**
   * Encodes the value at whose first token the parser stands, and leaves it on the last.
   *
   * @throws IllegalArgumentException if the log cannot hold the value; the encoder is then spent
   */
  public byte[] encode(JsonParser json) throws IOException {
    try {
      for (int depth = copyToken(json); depth > 0; depth += copyToken(json)) json.nextToken();
    } catch (JsonGenerationException e) {
      throw new IllegalArgumentException(
          "A payload must hold neither a key twice in one object, nor half a surrogate pair.", e);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("A number's exponent must have at most nine digits.", e);
    }
    cbor.flush();
    byte[] payload = bytes.toByteArray();
    bytes.reset();
    return payload;
  }

  @Override
  public void close() throws IOException {
    cbor.disable(JsonGenerator.Feature.AUTO_CLOSE_JSON_CONTENT).close();
  }

  /** Gives the change in depth. */
  private int copyToken(JsonParser json) throws IOException {
    JsonToken token = json.currentToken();
    if (token == JsonToken.START_OBJECT) objects.enter();
    if (token == JsonToken.END_OBJECT) objects.leave();
    // Readers would disagree on which of two values under one key counts.
    if (token == JsonToken.FIELD_NAME && !objects.add(json.currentName())) {
      throw new JsonGenerationException("A key is repeated.", cbor);
    }
    if (token == JsonToken.VALUE_NUMBER_FLOAT) copyFraction(json);
    else cbor.copyCurrentEvent(json);
    return token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
  }

  /** A double if that loses nothing, and otherwise every digit. */
  private void copyFraction(JsonParser json) throws IOException {
    String text = json.getText();
    double near = json.getDoubleValue();
    boolean fewDigits = text.length() <= 16 && text.indexOf('e') < 0 && text.indexOf('E') < 0;
    if (fewDigits || (Double.isFinite(near) && printsAs(near, text))) cbor.writeNumber(near);
    else cbor.writeNumber(new BigDecimal(text));
  }

  private static boolean printsAs(double number, String text) {
    String printed = NumberOutput.toString(number, true);
    return printed.equals(text) || new BigDecimal(printed).compareTo(new BigDecimal(text)) == 0;
  }
}
