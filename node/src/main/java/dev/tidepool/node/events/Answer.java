package dev.tidepool.node.events;

import dev.tidepool.node.client.NodeException;
import dev.tidepool.node.client.Results;
import java.io.IOException;
import java.io.PrintWriter;

/** Carries a node's results to a printer, until they end or nobody reads any more. */
final class Answer {
  private static final int RESULTS_PER_FLUSH = 1_000;

  private Answer() {}

  /**
   * @return how many results there were
   * @throws NodeException if the answer ends before the node has marked it as whole
   */
  static long print(Results results, Printer printer, PrintWriter out) throws IOException {
    long printed = 0;
    boolean whole = false;
    String lastType = "";
    try (results) {
      for (Results.Item item = results.next(); item != null; item = results.next()) {
        lastType = item.type();
        whole |= item.type().equals("offsets");
        if (item.type().equals("event") || item.type().equals("antiEvent")) {
          printer.add(item);
          printed++;
        }
        boolean pause = results.wouldWait();
        if (pause) printer.pause();
        if ((pause || printed % RESULTS_PER_FLUSH == 0) && out.checkError()) return printed;
      }
    } finally {
      printer.pause();
      out.flush();
    }
    // An item of FROM [...] that fails ends the answer with just its warning.
    if (!whole && lastType.equals("diagnostic"))
      throw new NodeException(
          "The answer stopped at that warning, so what was printed is not all.");
    if (!whole) throw Results.endedEarly();
    printer.finish();
    return printed;
  }
}
