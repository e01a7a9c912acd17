package dev.tidepool.node.http.routes;

import dev.tidepool.Metadata;
import dev.tidepool.node.http.Caller;
import dev.tidepool.node.http.ErrorCode;
import dev.tidepool.node.http.Source;
import dev.tidepool.runtime.log.Draft;
import dev.tidepool.runtime.pond.Node;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** What the event endpoints and the socket's services do, whichever of them was asked. */
final class EventServices {

  record Offsets(Map<String, Long> present, Map<String, Long> toReplicate) {}

  private final Node node;

  EventServices(Node node) {
    this.node = node;
  }

  Source.Opener answer(QueryService service, QueryService.Body body, Caller caller) {
    return wakeUp -> service.open(node.aql(), body, caller, wakeUp);
  }

  Offsets offsets() {
    // In this order, so that an event that arrives meanwhile is not absent from both.
    Map<String, Long> missing = node.links().missing();
    return new Offsets(node.offsets().highest(), missing);
  }

  /** Batches are stored in the order of these calls. */
  CompletableFuture<List<Metadata>> publish(List<Draft> batch) {
    try {
      return node.writer().publish(batch);
    } catch (IllegalArgumentException e) {
      throw ErrorCode.PAYLOAD_TOO_LARGE.because(String.valueOf(e.getMessage()));
    }
  }
}
