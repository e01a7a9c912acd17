package dev.tidepool.node.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The demo's end of a conversation with a {@link DemoNode}. */
final class NodeProcess {
  private static final long POLL_MILLIS = 20;

  private final String name;
  private final Process process;
  private final Duration patience;
  private final PrintWriter requests;
  private final BufferedReader answers;

  NodeProcess(String name, Process process, Duration patience) {
    this.name = name;
    this.process = process;
    this.patience = patience;
    requests = new PrintWriter(process.outputWriter(UTF_8), true);
    answers = process.inputReader(UTF_8);
  }

  String name() {
    return name;
  }

  long pid() {
    return process.pid();
  }

  /** Has the node open its pond and dial nobody. Returns its own port. */
  int open() throws InterruptedException {
    return Integer.parseInt(ask(""));
  }

  int open(int portToDial) throws InterruptedException {
    return Integer.parseInt(ask(String.valueOf(portToDial)));
  }

  /** Asks until the answer is the expected one, and fails if that does not happen in time. */
  String expect(String request, String expected) throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (true) {
      String answer = ask(request);
      if (answer.equals(expected)) return answer;
      if (System.nanoTime() > deadline) {
        throw new IllegalStateException(
            "The nodes do not agree: the %s says \"%s\" where \"%s\" is right."
                .formatted(name, answer, expected));
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  String ask(String request) throws InterruptedException {
    requests.println(request);
    try {
      // Reading a pipe cannot time out, so another thread does it. It ends with the process.
      String answer =
          CompletableFuture.supplyAsync(
                  () -> answers.lines().findFirst().orElse(null), read -> new Thread(read).start())
              .get(patience.toMillis(), TimeUnit.MILLISECONDS);
      if (answer == null) throw new IllegalStateException(stopped());
      return answer;
    } catch (ExecutionException e) {
      throw new IllegalStateException(stopped(), e);
    } catch (TimeoutException e) {
      throw new IllegalStateException(
          "The %s has not answered \"%s\" in %d s. Check that this machine allows UDP on 127.0.0.1."
              .formatted(name, request, patience.toSeconds()),
          e);
    }
  }

  private String stopped() {
    return "The " + name + "'s process has stopped before the end of the demo.";
  }
}
