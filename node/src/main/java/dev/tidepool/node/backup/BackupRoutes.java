package dev.tidepool.node.backup;

import static dev.tidepool.node.cli.Text.count;

import dev.tidepool.node.http.ErrorCode;
import dev.tidepool.node.http.Routes;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.locks.ReentrantLock;

/** Sends a copy of the node to an operator. The caller names no path. */
public final class BackupRoutes implements Routes.Group {
  private final Backups backups;
  private final ReentrantLock copying = new ReentrantLock();

  public BackupRoutes(Path dataFolder) {
    backups = new Backups(dataFolder);
  }

  @Override
  public void addTo(Routes routes) {
    routes.forOperators(HandlerType.GET, "/backup", (call, caller) -> send(call));
  }

  private void send(Context call) throws IOException {
    if (!copying.tryLock()) {
      throw ErrorCode.SERVICE_OVERLOADED.because("Another backup is running. Try again after it.");
    }
    try {
      long missing = backups.missingBytes();
      if (missing > 0) {
        throw ErrorCode.SERVICE_OVERLOADED.because(
            "A backup needs room for a copy of the log on the node's disk. Free %s there."
                .formatted(count(missing, "byte")));
      }
      backups.writeTo(call.contentType("application/zip").res().getOutputStream());
    } finally {
      copying.unlock();
    }
  }
}
