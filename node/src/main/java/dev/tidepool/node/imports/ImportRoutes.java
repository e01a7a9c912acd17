package dev.tidepool.node.imports;

import static java.util.Objects.requireNonNull;

import dev.tidepool.node.cli.Lines;
import dev.tidepool.node.http.Bodies;
import dev.tidepool.node.http.Caller;
import dev.tidepool.node.http.ErrorCode;
import dev.tidepool.node.http.Json;
import dev.tidepool.node.http.Routes;
import dev.tidepool.runtime.log.Draft;
import dev.tidepool.runtime.log.ImportProgress;
import dev.tidepool.runtime.log.LogView;
import dev.tidepool.runtime.pond.Node;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The node's side of an import. It is for operators, since it writes in other apps' names and at
 * other times.
 */
public final class ImportRoutes implements Routes.Group {
  private static final int MAX_NAMED = 5;

  private record Check(@Nullable Map<String, @Nullable Long> entities) {}

  private final Node node;

  public ImportRoutes(Node node) {
    this.node = node;
  }

  @Override
  public void addTo(Routes routes) {
    routes.forOperators(
        HandlerType.GET,
        "/imports/{id}",
        (call, caller) -> Bodies.answer(call, Map.of("rows", progress(call).rows())));
    routes.forOperators(HandlerType.POST, "/imports/{id}/check", (call, caller) -> check(call));
    routes.forOperators(HandlerType.POST, "/imports/{id}/held", this::countHeld);
    routes.forOperators(HandlerType.POST, "/imports/{id}", this::store);
  }

  private void countHeld(Context call, Caller caller) throws IOException {
    ImportProgress progress = progress(call);
    LogView log = node.log().view();
    List<Draft> rows = drafts(Bodies.read(call, Bodies.MAX_BYTES), caller.appId());
    Bodies.answer(
        call,
        Map.of("held", rows.stream().filter(row -> progress.isHeldAlready(log, row)).count()));
  }

  private void check(Context call) throws IOException {
    ImportProgress progress = progress(call);
    var entities = Bodies.readJson(call, Json.as(Check.class)).entities();
    if (entities == null || entities.containsValue(null)) {
      throw ErrorCode.BAD_REQUEST.because(
          "A check has the form {\"entities\":{\"TAG\":TIMESTAMP}}.");
    }
    LogView log = node.log().view();
    var newer = new LinkedHashMap<String, Long>();
    for (var entity : entities.entrySet()) {
      if (newer.size() == MAX_NAMED) break;
      refusingBadInput(
              () -> progress.newerEvent(log, entity.getKey(), requireNonNull(entity.getValue())))
          .ifPresent(event -> newer.put(entity.getKey(), event.timestampMicros()));
    }
    Bodies.answer(call, Map.of("newer", newer));
  }

  private void store(Context call, Caller caller) throws IOException {
    long id = id(call);
    String from = String.valueOf(call.queryParam("from"));
    if (!from.matches("\\d{1,18}")) {
      throw ErrorCode.BAD_REQUEST.because("Give ?from=N, the number of events before this batch.");
    }
    List<Draft> batch = drafts(Bodies.read(call, Bodies.MAX_BYTES), caller.appId());
    int stored =
        refusingBadInput(() -> node.writer().importRows(id, Long.parseLong(from), batch))
            .join()
            .orElseThrow(
                () ->
                    ErrorCode.BAD_REQUEST.because(
                        "The node lacks the events before this batch. Run the import again."));
    Bodies.answer(call, Map.of("stored", stored));
  }

  private static List<Draft> drafts(byte[] body, String appId) throws IOException {
    var lines = new Lines(new ByteArrayInputStream(body), Bodies.MAX_BYTES);
    var drafts = new ArrayList<Draft>();
    try {
      for (byte[] line = lines.next(); line != null; line = lines.next()) {
        drafts.add(EventLine.parse(line).draft(appId));
      }
    } catch (IllegalArgumentException e) {
      throw ErrorCode.BAD_REQUEST.because("Line %d: %s".formatted(lines.number(), e.getMessage()));
    }
    return drafts;
  }

  private ImportProgress progress(Context call) {
    return node.log().importProgress(id(call));
  }

  private static long id(Context call) {
    String id = call.pathParam("id");
    if (!id.matches("[0-9a-f]{16}")) {
      throw ErrorCode.BAD_REQUEST.because("An import's id is 16 hexadecimal digits.");
    }
    return HexFormat.fromHexDigitsToLong(id);
  }

  private static <T> T refusingBadInput(Supplier<T> work) {
    try {
      return work.get();
    } catch (IllegalArgumentException e) {
      throw ErrorCode.BAD_REQUEST.because(String.valueOf(e.getMessage()));
    }
  }
}
