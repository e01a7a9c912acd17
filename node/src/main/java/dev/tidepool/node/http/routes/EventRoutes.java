package dev.tidepool.node.http.routes;

import dev.tidepool.node.http.Bodies;
import dev.tidepool.node.http.Caller;
import dev.tidepool.node.http.Routes;
import dev.tidepool.runtime.log.Draft;
import dev.tidepool.runtime.pond.Node;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** The event services, over HTTP and over the socket. */
public final class EventRoutes implements Routes.Group {
  private final EventServices services;

  public EventRoutes(Node node) {
    services = new EventServices(node);
  }

  @Override
  public void addTo(Routes routes) {
    routes.forApps(HandlerType.GET, "/events/offsets", this::offsets);
    routes.forApps(HandlerType.POST, "/events/publish", this::publish);
    for (QueryService service : QueryService.values()) {
      routes.forApps(
          HandlerType.POST,
          "/events/" + service.id(),
          (call, caller) -> {
            var body = Bodies.readJson(call, QueryService.BODY);
            routes.streams().answer(call, caller, services.answer(service, body, caller));
          });
    }
    routes.socket("/events", caller -> new EventSocket(caller, services, routes));
  }

  private void offsets(Context call, Caller caller) {
    Bodies.checkAccepts(call, Bodies.JSON);
    Bodies.answer(call, services.offsets());
  }

  private void publish(Context call, Caller caller) throws IOException {
    Bodies.checkAccepts(call, Bodies.JSON);
    List<Draft> batch = Bodies.readJson(call, json -> Publications.read(json, caller.appId()));
    ByteBuffer receipt = Publications.receipt(services.publish(batch).join());
    call.contentType(Bodies.JSON).res().setContentLength(receipt.limit());
    call.res().getOutputStream().write(receipt.array(), receipt.arrayOffset(), receipt.limit());
  }
}
