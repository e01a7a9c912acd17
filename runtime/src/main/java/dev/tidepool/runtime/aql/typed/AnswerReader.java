package dev.tidepool.runtime.aql.typed;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.tidepool.Answer;
import dev.tidepool.QueryFailedException;
import dev.tidepool.runtime.aql.Item;
import dev.tidepool.runtime.aql.value.Encoded;
import dev.tidepool.runtime.aql.value.Value;
import dev.tidepool.runtime.codec.Payloads;
import java.io.IOException;

/** Reads results as a caller's type, the way that payloads are read. */
final class AnswerReader<T> {
  private static final ClassValue<ObjectReader> READERS =
      new ClassValue<>() {
        @Override
        protected ObjectReader computeValue(Class<?> type) {
          return Payloads.reader(type).with(DeserializationFeature.ACCEPT_FLOAT_AS_INT);
        }
      };

  private final Class<T> type;
  private final ObjectReader reader;

  AnswerReader(Class<T> type) {
    this.type = type;
    reader = READERS.get(type);
  }

  Answer<T> read(Item item) {
    if (item instanceof Item.Result result) return read(result);
    if (item instanceof Item.Offsets offsets) return new Answer.CaughtUp<>(offsets.offsets());
    var diagnostic = (Item.Diagnostic) item;
    if (diagnostic.isError()) throw new QueryFailedException(diagnostic.message());
    return new Answer.Warning<>(diagnostic.message());
  }

  private Answer<T> read(Item.Result result) {
    try (JsonParser tokens = new WholeFloats(tokensOf(result.value()))) {
      T value = reader.readValue(tokens);
      return result.retracted()
          ? new Answer.Retraction<>(value, result.event())
          : new Answer.Result<>(value, result.event());
    } catch (IOException e) {
      String problem =
          e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.toString();
      return new Answer.Warning<>("A result is not a " + type.getSimpleName() + ": " + problem);
    }
  }

  private static JsonParser tokensOf(Value value) throws IOException {
    if (value instanceof Encoded encoded) return encoded.parser();
    var buffer = new Tokens();
    value.writeTo(buffer);
    return buffer.asParser();
  }

  /** AQL works out negative numbers as floats, so -5.0 must fit an integer. 1.5 must not. */
  private static final class WholeFloats extends JsonParserDelegate {
    WholeFloats(JsonParser tokens) {
      super(tokens);
    }

    @Override
    public int getValueAsInt() throws IOException {
      checkWhole(Integer.MAX_VALUE);
      return super.getValueAsInt();
    }

    @Override
    public long getValueAsLong() throws IOException {
      checkWhole(0x1p53);
      return super.getValueAsLong();
    }

    private void checkWhole(double limit) throws IOException {
      if (!hasToken(JsonToken.VALUE_NUMBER_FLOAT)) return;
      double number = getDoubleValue();
      if (number != Math.rint(number) || Math.abs(number) > limit) {
        throw new JsonParseException(this, number + " does not fit an integer");
      }
    }
  }
}
