package dev.tidepool.node.events;

import dev.tidepool.node.cli.Terminal;
import dev.tidepool.node.client.Results;
import java.io.IOException;
import java.io.PrintWriter;

/** Shows results as they come. */
interface Printer {
  void add(Results.Item result) throws IOException;

  /** Nothing more has arrived for now. */
  default void pause() {}

  /** The answer was whole. */
  default void finish() {}

  /** The text of a result on a line of its own. */
  @FunctionalInterface
  interface Form {
    String of(Results.Item result) throws IOException;
  }

  static Printer lines(PrintWriter out, Form form) {
    return result -> out.append(Terminal.harmless(form.of(result))).append('\n');
  }

  /** An answer that breaks off leaves the array open, so that no program takes it for whole. */
  static Printer array(PrintWriter out, Form form) {
    return new Printer() {
      private boolean empty = true;

      @Override
      public void add(Results.Item result) throws IOException {
        out.append(empty ? "[" : ",\n").append(Terminal.harmless(form.of(result)));
        empty = false;
      }

      @Override
      public void finish() {
        out.append(empty ? "[]\n" : "]\n");
      }
    };
  }
}
