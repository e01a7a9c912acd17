package dev.tidepool.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Another process, which answers in lines of JSON. */
public final class Child implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Tells answers from what the JVM itself prints, as it does when it is being profiled. */
  private static final String MARK = "answer: ";

  private final String name;
  private final Process process;

  public Child(String name, ProcessBuilder command) throws IOException {
    this.name = name;
    process = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
  }

  /** A JVM with this one's options and classes. */
  public static Child java(Class<?> main, String... args) throws IOException {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(args));
    return new Child(main.getSimpleName(), new ProcessBuilder(command));
  }

  /** The child's side of {@link #nextAnswer}. */
  public static void answer(Object value) throws IOException {
    System.out.println(MARK + JSON.writeValueAsString(value));
  }

  public <T> T nextAnswer(Class<T> type) throws Exception {
    Optional<String> line =
        Check.await(
            "an answer from " + name,
            CompletableFuture.supplyAsync(
                () ->
                    process
                        .inputReader(UTF_8)
                        .lines()
                        .filter(text -> text.startsWith(MARK))
                        .findFirst()));
    return JSON.readValue(line.orElseThrow(this::endedEarly).substring(MARK.length()), type);
  }

  public void checkAlive() {
    if (!process.isAlive()) throw endedEarly();
  }

  private IllegalStateException endedEarly() {
    return new IllegalStateException(
        "The process of %s ended before its work was done.".formatted(name));
  }

  @Override
  public void close() {
    stop(process.toHandle());
  }

  static void stop(ProcessHandle child) {
    child.destroy();
    child.onExit().completeOnTimeout(child, 10, TimeUnit.SECONDS).join().destroyForcibly();
  }
}
