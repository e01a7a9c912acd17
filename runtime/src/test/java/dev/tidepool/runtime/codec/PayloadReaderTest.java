package dev.tidepool.runtime.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.tidepool.runtime.security.Damage;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PayloadReaderTest {
  record Reading(String sensor, List<Integer> values) {}

  @Property(tries = 300, seed = "1")
  void noPayloadHasABearingOnTheNext(@ForAll long seed) throws IOException {
    var random = new Random(seed);
    ObjectReader type = Payloads.reader(Reading.class);
    var reading = new Reading("s".repeat(random.nextInt(12_000)), List.of(random.nextInt()));
    byte[] sound = Payloads.encode(reading);
    byte[] damaged =
        Damage.to(
            random.nextBoolean() ? sound : Payloads.encode(new Reading("", List.of())), random);

    Throwable alone = catchThrowable(() -> type.readValue(damaged));
    Throwable inTurn = catchThrowable(() -> PayloadReader.decode(Reading.class, damaged));

    assertThat(inTurn == null).isEqualTo(alone == null);
    assertThat(PayloadReader.decode(Reading.class, sound)).isEqualTo(reading);
  }

  @JsonDeserialize(using = ToTheEnd.class)
  record Tokens(int count) {}

  static final class ToTheEnd extends JsonDeserializer<Tokens> {
    @Override
    public Tokens deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      int count = 1;
      while (parser.nextToken() != null) count++;
      return new Tokens(count);
    }
  }

  @Test
  void aDeserializerThatReadsToTheEndDoesNotSpoilTheNextPayload() throws IOException {
    var reading = new Reading("s", List.of());
    byte[] payload = Payloads.encode(reading);

    assertThat(PayloadReader.decode(Tokens.class, payload)).isEqualTo(new Tokens(7));
    assertThat(PayloadReader.decode(Reading.class, payload)).isEqualTo(reading);
  }
}
