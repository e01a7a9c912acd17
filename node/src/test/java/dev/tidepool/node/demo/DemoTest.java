package dev.tidepool.node.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidepool.node.Main;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class DemoTest {
  @TempDir Path temporary;

  @Test
  void tellsTheStoryAndLeavesNothingBehind() throws Exception {
    Process demo = startDemo();
    List<String> lines =
        demo.inputReader(UTF_8).lines().map(line -> line.strip().replaceAll(" +", " ")).toList();

    assertThat(demo.waitFor()).as("the status after %s", lines).isZero();
    assertThat(lines)
        .containsSubsequence(
            "machine 4711 is machined by mill-1 (1 event)",
            "robot 4711 is fresh (1 event)",
            "state before: fresh",
            "arrived late: Machined[machine=mill-1, result=GOOD]",
            "now counts: Packaged[packager=robot-1]",
            "robot 4711 is machined by mill-1 and packaged by robot-1 (2 events)",
            "All three agree.");
    List<Long> nodes =
        lines.stream()
            .filter(line -> line.contains("UDP port"))
            .map(line -> Long.valueOf(line.replaceAll(".*process (\\d+),.*", "$1")))
            .toList();
    assertThat(nodes).hasSize(3).allMatch(pid -> ProcessHandle.of(pid).isEmpty(), "ended");
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void cleansUpWhenItIsStoppedHalfWay() throws Exception {
    Process demo = startDemo();
    await().pollInterval(Duration.ofMillis(10)).until(() -> demo.children().count() == 3);
    List<ProcessHandle> nodes = demo.children().toList();
    demo.destroy();

    assertThat(demo.waitFor()).isNotZero();
    assertThat(nodes).noneMatch(ProcessHandle::isAlive);
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void aNodeThatKeepsGivingAnotherStateFailsTheDemo() throws IOException {
    Process echo = new ProcessBuilder("cat").start();
    try {
      var node = new NodeProcess("robot", echo, Duration.ofSeconds(1));
      assertThatThrownBy(() -> node.expect("fresh", "packaged"))
          .hasMessageContainingAll("do not agree", "robot", "fresh", "packaged");
    } finally {
      echo.destroy();
    }
  }

  private Process startDemo() throws IOException {
    return new ProcessBuilder(
            ProcessHandle.current().info().command().orElseThrow(),
            "-Djava.io.tmpdir=" + temporary,
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "demo")
        .redirectErrorStream(true)
        .start();
  }
}
