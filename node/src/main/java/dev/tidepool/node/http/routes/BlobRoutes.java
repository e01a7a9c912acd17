package dev.tidepool.node.http.routes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidepool.node.http.Bodies;
import dev.tidepool.node.http.Caller;
import dev.tidepool.node.http.ErrorCode;
import dev.tidepool.node.http.Json;
import dev.tidepool.node.http.Routes;
import dev.tidepool.node.storage.Blobs;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Each app's own store on this node. The Actyx SDK keeps its snapshots there. */
public final class BlobRoutes implements Routes.Group {
  private static final String PATH = "/blob/{app}/<path>";
  private static final int MAX_BYTES = 10 << 20;

  private final Blobs blobs;

  public BlobRoutes(Blobs blobs) {
    this.blobs = blobs;
  }

  @Override
  public void addTo(Routes routes) {
    routes.forApps(HandlerType.GET, PATH, this::get);
    routes.forApps(HandlerType.PUT, PATH, this::put);
    routes.forApps(HandlerType.DELETE, PATH, this::delete);
    routes.forApps(HandlerType.POST, PATH, BlobRoutes::ignoreQuotaHint);
  }

  private void get(Context call, Caller caller) {
    List<String> path = path(call);
    Optional<Blobs.Blob> blob = blobs.get(caller.appId(), path);
    if (blob.isPresent()) {
      // A blob may be HTML, and must not run as a page of this node.
      call.header("Content-Security-Policy", "sandbox")
          .contentType(blob.get().contentType())
          .result(blob.get().bytes());
      return;
    }
    ObjectNode listing = Json.object();
    blobs.children(caller.appId(), path).forEach((name, child) -> listing.set(name, entry(child)));
    if (listing.isEmpty()) call.status(204);
    else Bodies.answer(call, listing);
  }

  private void put(Context call, Caller caller) throws IOException {
    String type = requireNonNullElse(call.header("Content-Type"), "application/octet-stream");
    blobs.put(caller.appId(), path(call), new Blobs.Blob(type, Bodies.read(call, MAX_BYTES)));
    call.status(204);
  }

  private void delete(Context call, Caller caller) {
    blobs.delete(caller.appId(), path(call));
    call.status(204);
  }

  private static void ignoreQuotaHint(Context call, Caller caller) throws IOException {
    checkOwnStore(call);
    Bodies.read(call, MAX_BYTES);
    call.status(204);
  }

  private static ObjectNode entry(Blobs.Child child) {
    if (!(child instanceof Blobs.Leaf leaf)) return Json.object().put("type", "folder");
    return Json.object()
        .put("type", "file")
        .put("originalSize", leaf.size())
        .put("compressedSize", leaf.size())
        .put("atimeMillis", leaf.writtenMillis())
        .put("ctimeMillis", leaf.writtenMillis());
  }

  /** Splits before it decodes, so that an escaped slash stays within its key. */
  private static List<String> path(Context call) {
    checkOwnStore(call);
    return Stream.of(call.path().substring(Routes.PREFIX.length()).split("/"))
        .skip(3)
        .map(key -> URLDecoder.decode(key.replace("+", "%2B"), UTF_8))
        .toList();
  }

  private static void checkOwnStore(Context call) {
    if (!call.pathParam("app").equals("-")) {
      throw ErrorCode.FORBIDDEN.because("An app can reach only its own blobs, under /blob/-/.");
    }
  }
}
