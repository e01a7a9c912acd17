package dev.tidepool.runtime.aql;

import dev.tidepool.Metadata;
import dev.tidepool.OffsetMap;
import dev.tidepool.runtime.aql.value.JsonBytes;
import dev.tidepool.runtime.aql.value.Origin;
import dev.tidepool.runtime.aql.value.Value;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One line of an answer. */
public sealed interface Item extends Step {
  /** Writes the item as one object of the HTTP API, with no separator. */
  void writeTo(JsonBytes json) throws IOException;

  /**
   * An {@code event} or, if it takes an earlier result back, an {@code antiEvent}. A result of one
   * event that has an idempotency key also has the field {@code idempotencyKey}.
   *
   * @param caughtUp null except in a monotonic subscription
   */
  record Result(Value value, Origin origin, boolean retracted, @Nullable Boolean caughtUp)
      implements Item {
    /** The event that it stems from, if that is exactly one. */
    public Optional<Metadata> event() {
      return origin instanceof Origin.Single single
          ? Optional.of(single.event())
          : Optional.empty();
    }

    @Override
    public void writeTo(JsonBytes json) throws IOException {
      ItemJson.write(this, json);
    }
  }

  /** The upper bound of a query, or the present that a subscription's stored events reached. */
  record Offsets(OffsetMap offsets) implements Item {
    @Override
    public void writeTo(JsonBytes json) throws IOException {
      ItemJson.write(this, json);
    }
  }

  /** A warning stands for one lost result. An error is the last item. */
  record Diagnostic(boolean isError, String message) implements Item {
    @Override
    public void writeTo(JsonBytes json) throws IOException {
      ItemJson.write(this, json);
    }
  }

  /** The last item of a monotonic subscription: this event sorts before one already delivered. */
  record TimeTravel(Metadata newStart) implements Item {
    @Override
    public void writeTo(JsonBytes json) throws IOException {
      ItemJson.write(this, json);
    }
  }
}
