package dev.tidepool.node.http.routes;

import dev.tidepool.OffsetMap;
import dev.tidepool.node.http.Caller;
import dev.tidepool.node.http.ErrorCode;
import dev.tidepool.node.http.Json;
import dev.tidepool.node.http.Source;
import dev.tidepool.runtime.aql.Engine;
import dev.tidepool.runtime.aql.Item;
import dev.tidepool.runtime.aql.Request;
import dev.tidepool.runtime.aql.Results;
import dev.tidepool.runtime.aql.Step;
import dev.tidepool.runtime.aql.value.JsonBytes;
import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The three services that take AQL and stream their answer. */
enum QueryService {
  QUERY,
  SUBSCRIBE,
  SUBSCRIBE_MONOTONIC;

  static final Json.Reader<Body> BODY = Json.as(Body.class);

  record Body(
      @Nullable String query,
      @Nullable Map<String, @Nullable Long> lowerBound,
      @Nullable Map<String, @Nullable Long> upperBound,
      @Nullable String order) {}

  static Optional<QueryService> withId(String id) {
    return Stream.of(values()).filter(service -> service.id().equals(id)).findAny();
  }

  String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  Source open(Engine engine, Body body, Caller caller, Runnable wakeUp) {
    Request request = request(body, caller);
    return new Answer(
        switch (this) {
          case QUERY -> engine.query(request);
          case SUBSCRIBE -> engine.subscribe(request, wakeUp);
          case SUBSCRIBE_MONOTONIC -> engine.subscribeMonotonic(request, wakeUp);
        });
  }

  private static Request request(Body body, Caller caller) {
    if (body.query() == null) {
      throw ErrorCode.BAD_REQUEST.because("The request needs \"query\", such as \"FROM 'robot'\".");
    }
    Request request = Request.of(body.query(), caller.appId());
    if (body.lowerBound() != null) request = request.after(bound(body.lowerBound()));
    if (body.upperBound() != null) request = request.upTo(bound(body.upperBound()));
    return switch (body.order() == null ? "asc" : body.order()) {
      case "asc", "stream-asc" -> request;
      case "desc" -> request.newestFirst();
      default -> throw ErrorCode.BAD_REQUEST.because("\"order\" must be asc, desc or stream-asc.");
    };
  }

  private static OffsetMap bound(Map<String, @Nullable Long> given) {
    var highest = new HashMap<String, Long>();
    given.forEach(
        (stream, offset) -> {
          if (offset == null || offset < -1) {
            throw ErrorCode.BAD_REQUEST.because(
                "A bound's offsets must be whole numbers from -1 on.");
          }
          // Readers add one to an offset.
          highest.put(stream, Math.min(offset, Long.MAX_VALUE - 1));
        });
    return new OffsetMap(highest);
  }

  private record Answer(Results results) implements Source {
    @Override
    public Next writeNext(JsonBytes json) throws IOException {
      Step step = results.next();
      if (step instanceof Item.Diagnostic failure && failure.isError()) {
        throw ErrorCode.BAD_REQUEST.because(failure.message());
      }
      if (step instanceof Item item) {
        item.writeTo(json);
        return Next.ITEM;
      }
      return switch ((Step.Gap) step) {
        case BUSY -> Next.BUSY;
        case IDLE -> Next.IDLE;
        case ENDED -> Next.ENDED;
      };
    }

    @Override
    public boolean mayTakeLong() {
      return results.mayTakeLong();
    }

    @Override
    public void cancel() {
      results.cancel();
    }
  }
}
