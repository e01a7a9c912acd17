package dev.tidepool.node.http;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Gives every error the API's form, whether a route, Javalin or Jetty found it. */
final class Refusals implements Request.Handler {
  static void addTo(RoutesConfig routes) {
    routes.exception(Exception.class, (thrown, call) -> send(call, ApiException.from(thrown)));
    routes.exception(
        HttpResponseException.class,
        (thrown, call) -> {
          thrown.getDetails().values().forEach(methods -> call.header("Allow", methods));
          send(call, forStatus(thrown.getStatus()));
        });
  }

  /** Jetty's own error page would quote the URL, and so a socket's token. */
  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    response.getHeaders().put("Content-Type", Bodies.JSON);
    response.write(true, ByteBuffer.wrap(forStatus(response.getStatus()).body()), callback);
    return true;
  }

  private static void send(Context call, ApiException refusal) {
    if (call.res().isCommitted()) {
      // Too late for a status. A broken connection at least does not look like a whole answer.
      NdjsonOutlet.connectionOf(call).close();
      return;
    }
    call.res().resetBuffer();
    call.status(refusal.code().status()).contentType(Bodies.JSON).result(new byte[0]);
    if (refusal.code().status() == 401 && !call.res().containsHeader("WWW-Authenticate"))
      call.header("WWW-Authenticate", "Bearer");
    try {
      // Javalin does not send a result in place of an upgrade.
      call.res().getOutputStream().write(refusal.body());
    } catch (IOException e) {
      NdjsonOutlet.connectionOf(call).close(e);
    }
  }

  private static ApiException forStatus(int status) {
    String see = " See /api/v2/openapi.yaml.";
    return switch (status) {
      case 404 -> ErrorCode.NOT_FOUND.because("There is nothing at this path." + see);
      case 405 -> ErrorCode.METHOD_NOT_ALLOWED.because("This path takes another method." + see);
      default ->
          (status < 500 ? ErrorCode.BAD_REQUEST : ErrorCode.INTERNAL)
              .because("The request was refused: " + HttpStatus.getMessage(status) + ".");
    };
  }
}
