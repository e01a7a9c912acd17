package dev.tidepool.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Event;
import dev.tidepool.Where;
import dev.tidepool.node.http.TestNode;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A node in this process, and commands that talk to it. */
public final class Shell implements AutoCloseable {
  public final TestNode node;

  public Shell(Path data, String... flags) {
    node = new TestNode(data, flags);
  }

  public Run run(String... args) {
    String address = "--node=127.0.0.1:" + node.running.api().address().port();
    return Run.tidepool(Stream.concat(Stream.of(args), Stream.of(address)).toArray(String[]::new));
  }

  /** The output of a command that must succeed. */
  public String ok(String... args) {
    Run run = run(args);
    assertThat(run.status()).as(run.err()).isZero();
    return run.out();
  }

  public Run piping(String input, String... args) {
    InputStream before = System.in;
    System.setIn(new ByteArrayInputStream(input.getBytes(UTF_8)));
    try {
      return run(args);
    } finally {
      System.setIn(before);
    }
  }

  public List<Event<Object>> events() {
    return node.running.node().query(Where.allEvents()).toList();
  }

  @Override
  public void close() {
    node.close();
  }
}
