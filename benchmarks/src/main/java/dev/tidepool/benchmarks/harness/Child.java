package dev.tidepool.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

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
    return java(List.of(), main, args);
  }

  /** These options beat the inherited ones. */
  public static Child java(List<String> options, Class<?> main, String... args) throws IOException {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(args));
    return new Child(main.getSimpleName(), new ProcessBuilder(command));
  }

  public static boolean isOnPath(String program) {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
  }

  /** The child's side of {@link #ask}, for one question in its life. */
  public static <T> T nextQuestion(Class<T> type) throws IOException {
    return JSON.readValue(System.in, type);
  }

  public static void awaitQuestion() throws IOException {
    nextQuestion(Object.class);
  }

  /** The child's side of {@link #nextAnswer}. */
  public static void answer(Object value) throws IOException {
    System.out.println(MARK + JSON.writeValueAsString(value));
  }

  public <T> T ask(Object question, Class<T> type) throws Exception {
    process.outputWriter(UTF_8).append(JSON.writeValueAsString(question)).append('\n').flush();
    return nextAnswer(type);
  }

  public <T> T nextAnswer(Class<T> type) throws Exception {
    return JSON.readValue(nextLine(MARK), type);
  }

  /** The rest of the next line that begins so. */
  public String nextLine(String beginning) throws Exception {
    Optional<String> line =
        Check.await(
            "an answer from " + name,
            CompletableFuture.supplyAsync(
                () ->
                    process
                        .inputReader(UTF_8)
                        .lines()
                        .filter(text -> text.startsWith(beginning))
                        .findFirst()));
    return line.orElseThrow(this::endedEarly).substring(beginning.length());
  }

  /** Of all its threads, so far. */
  public Duration processorTime() {
    return process.info().totalCpuDuration().orElseThrow(this::endedEarly);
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
