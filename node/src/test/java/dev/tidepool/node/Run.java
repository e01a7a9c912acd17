package dev.tidepool.node;

import java.io.PrintWriter;
import java.io.StringWriter;

/** What a user gets from one call of the command. */
public record Run(int status, String out, String err) {
  public static Run tidepool(String... args) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status = Main.run(new PrintWriter(out), new PrintWriter(err), args);
    return new Run(status, out.toString(), err.toString());
  }
}
