package dev.tidepool.runtime.aql.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tidepool.runtime.codec.Payloads;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JsonBytesTest {
  private static final ObjectMapper JACKSON =
      JsonMapper.builder().enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER).build();

  @Test
  void everyCharacterIsSpelledAsJacksonSpellsIt() throws IOException {
    var json = new JsonBytes(0);
    for (int code = 0; code <= Character.MAX_VALUE; code++) {
      String text = "a" + (char) code + "z";
      json.clear();
      json.writeString(text);
      assertThat(json.toArray()).isEqualTo(JACKSON.writeValueAsBytes(text));
    }
  }

  @Test
  void anyPayloadIsSpelledAsJacksonSpellsIt() throws IOException {
    var random = new Random(1);
    for (int i = 0; i < 5_000; i++) {
      Object payload = List.of(anyValue(random, 4));
      var json = new JsonBytes(random.nextInt(8));
      Encoded.read(Payloads.encode(payload)).writeTo(json);
      assertThat(new String(json.toArray(), UTF_8))
          .isEqualTo(new String(JACKSON.writeValueAsBytes(payload), UTF_8));
    }
  }

  @Test
  void aRecurringTextMayChangeAndOutlivesAClearing() {
    var json = new JsonBytes();
    json.writeRecurringString("a");
    json.clear();
    List.of("a", "b\n", "b\n", "", "a").forEach(json::writeRecurringString);
    assertThat(new String(json.toArray(), UTF_8)).isEqualTo("\"a\",\"b\\n\",\"b\\n\",\"\",\"a\"");
  }

  @Test
  void aPayloadNestedWithoutEndIsRefused() {
    var arrays = new byte[100_000];
    Arrays.fill(arrays, (byte) 0x81);
    assertThatThrownBy(() -> Encoded.read(arrays).writeTo(new JsonBytes()))
        .hasMessageContaining("not a JSON-like value");
  }

  private static Object anyValue(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 7 : 9)) {
      case 0 -> random.nextLong() >> random.nextInt(64);
      case 1 ->
          random.nextInt(4) == 0
              ? Double.longBitsToDouble(random.nextLong())
              : (random.nextLong() >> random.nextInt(24, 64)) / Math.pow(10, random.nextInt(6));
      case 2 -> new BigInteger(80, random).multiply(BigInteger.valueOf(random.nextInt(-1, 2)));
      case 3 -> BigDecimal.valueOf(random.nextLong(), random.nextInt(-30, 30));
      case 4 -> random.nextBoolean();
      case 5 -> Collections.singletonList(null);
      case 6 -> anyText(random);
      case 7 ->
          Stream.generate(() -> anyValue(random, depth - 1)).limit(random.nextInt(4)).toList();
      default -> {
        var fields = new LinkedHashMap<String, Object>();
        for (int i = random.nextInt(4); i > 0; i--)
          fields.put(anyText(random), anyValue(random, depth - 1));
        yield fields;
      }
    };
  }

  private static String anyText(Random random) {
    List<String> pieces = List.of("plain", " ", "\"", "\\", "\n", "\u0001", "ä", "€", "🌊");
    String text = "";
    for (int i = random.nextInt(4); i > 0; i--) text += pieces.get(random.nextInt(pieces.size()));
    return text.repeat(random.nextInt(100) == 0 ? 2_000 : 1);
  }
}
