package dev.tidepool.node.cli;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;

/** JSON as the commands read and write it. Numbers keep their digits. */
public final class JsonText {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private JsonText() {}

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static JsonNode parse(byte[] json) throws IOException {
    return MAPPER.readTree(json);
  }

  public static JsonParser parser(byte[] json) throws IOException {
    return MAPPER.createParser(json);
  }

  public static byte[] bytes(JsonNode value) throws IOException {
    return MAPPER.writeValueAsBytes(value);
  }

  /** What is wrong with a text, without the parser's advice on its own settings. */
  public static String problem(JsonProcessingException failure) {
    return failure
        .getOriginalMessage()
        .replaceFirst("(?s)(: was expecting|: expected| \\(|: enable|\\n).*", "");
  }
}
