package dev.tidepool.node.http.routes;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import dev.tidepool.Fish;
import dev.tidepool.Twin;
import dev.tidepool.TwinStatus;
import dev.tidepool.Twins;
import dev.tidepool.node.cli.Text;
import dev.tidepool.node.http.Bodies;
import dev.tidepool.node.http.Caller;
import dev.tidepool.node.http.ErrorCode;
import dev.tidepool.node.http.Json;
import dev.tidepool.node.http.Routes;
import dev.tidepool.node.http.Streams;
import dev.tidepool.runtime.codec.Payloads;
import dev.tidepool.runtime.horizon.Settled;
import dev.tidepool.runtime.pond.Node;
import dev.tidepool.runtime.twins.TwinRegistry;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The states of twins: now, in the past, or as they change. */
public final class TwinRoutes implements Routes.Group {
  private final Map<String, TwinRegistry<?, ?>> byType = new LinkedHashMap<>();
  private final Settled settled;
  private final Supplier<String> host;

  public TwinRoutes(Node node, Supplier<String> host, List<Fish<?, ?>> fish) {
    this.host = host;
    settled = node.settled();
    for (Fish<?, ?> one : fish) {
      byType.put(one.type().name(), (TwinRegistry<?, ?>) node.register(one));
    }
  }

  @Override
  public void addTo(Routes routes) {
    routes.forApps(
        HandlerType.GET,
        "/twins",
        (call, caller) -> Bodies.answer(call, byType.values().stream().map(Twins::type).toList()));
    routes.forApps(
        HandlerType.GET,
        "/twins/{type}/{id}",
        (call, caller) -> show(call, caller, twinsOf(call.pathParam("type")), routes.streams()));
  }

  private <S> void show(Context call, Caller caller, TwinRegistry<S, ?> twins, Streams streams) {
    String at = parameter(call, "at", "\\d{1,18}", "a lamport");
    boolean watch = "true".equals(parameter(call, "watch", "true|false", "true or false"));
    if (watch && at != null) {
      throw ErrorCode.BAD_REQUEST.because("A past state cannot be watched. Give at or watch.");
    }
    Twin<S> twin = spawn(twins, call.pathParam("id"));
    if (watch) {
      streams.answer(
          call, caller, wakeUp -> new TwinWatch<>(twin, this::describe, settled, wakeUp));
      return;
    }
    Bodies.checkAccepts(call, Bodies.JSON);
    var status = at == null ? twin.status() : twins.statusAt(twin.id(), Long.parseLong(at));
    call.future(() -> status.thenAccept(found -> Bodies.answer(call, describe(found))));
  }

  private static <S> Twin<S> spawn(Twins<S> twins, String id) {
    try {
      return twins.spawn(id);
    } catch (IllegalArgumentException e) {
      throw ErrorCode.BAD_REQUEST.because("The fish does not take this id: " + e.getMessage());
    }
  }

  /**
   * @throws TwinFailedException if the twin has no state
   */
  private Json.Writer describe(TwinStatus<?> status) {
    if (status.failure().isPresent()) throw status.failure().get();
    byte[] state = encode(status.state());
    Optional<byte[]> settledState =
        status.settled() ? Optional.of(state) : status.settledState().map(TwinRoutes::encode);
    return json -> {
      json.writeStartObject();
      writeState("state", state, json);
      json.writeNumberField("events", status.events());
      json.writeNumberField("skipped", status.skipped());
      if (status.skipped() > 0) json.writeObjectField("recentSkips", skips(status));
      json.writeNumberField("timeTravels", status.timeTravels());
      json.writeBooleanField("settled", status.settled());
      if (settledState.isPresent()) writeState("settledState", settledState.get(), json);
      json.writeStringField("host", host.get());
      json.writeEndObject();
    };
  }

  private static void writeState(String field, byte[] state, JsonGenerator json)
      throws IOException {
    json.writeFieldName(field);
    try (JsonParser cbor = Payloads.CBOR.createParser(state)) {
      cbor.nextToken();
      json.copyCurrentStructure(cbor);
    }
  }

  private static byte[] encode(Object state) {
    try {
      return Payloads.encode(state);
    } catch (IllegalArgumentException e) {
      throw ErrorCode.TWIN_FAILED.because("The state cannot be shown. " + e.getMessage());
    }
  }

  private static List<Map<String, String>> skips(TwinStatus<?> status) {
    return status.recentSkips().stream()
        .map(skip -> Map.of("eventId", skip.event().eventId(), "reason", skip.reason()))
        .toList();
  }

  private TwinRegistry<?, ?> twinsOf(String type) {
    TwinRegistry<?, ?> twins = byType.get(type);
    if (twins == null) {
      throw ErrorCode.NOT_FOUND.because(
          "This node has no fish %s. It has %s. Start it with --twins JAR to add more."
              .formatted(Text.quoted(type), String.join(", ", byType.keySet())));
    }
    return twins;
  }

  private static @Nullable String parameter(Context call, String name, String form, String wanted) {
    if (!call.queryParamMap().containsKey(name)) return null;
    String value = String.join(",", call.queryParams(name));
    if (!value.matches(form)) {
      throw ErrorCode.BAD_REQUEST.because(
          "The parameter \"%s\" must be %s, not %s.".formatted(name, wanted, Text.quoted(value)));
    }
    return value;
  }
}
