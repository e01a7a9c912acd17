package dev.tidepool.node;

import static dev.tidepool.node.Run.tidepool;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
  @Test
  void theCommandAndEachSubcommandHaveHelpWithAnExample() {
    Run help = tidepool("--help");
    assertThat(help.status()).isZero();
    assertThat(tidepool("help")).isEqualTo(help);
    assertThat(help.out()).contains("Example:");
    for (Class<?> type : Main.COMMANDS) {
      String name = type.getAnnotation(picocli.CommandLine.Command.class).name();
      assertThat(tidepool(name, "--help").out()).contains("Example", "  tidepool " + name);
    }
  }

  @Test
  void theLaunchersRehearsalRunsThrough(@TempDir Path folder) {
    assertThat(Rehearsal.succeedsIn(folder.toString())).isTrue();
  }

  @Test
  void wrongUseEndsWithStatusTwoAndOneLine() {
    Run run = tidepool("halp");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).hasLineCount(1).contains("halp", "tidepool --help");
  }

  @Test
  void withoutACommandItShowsTheUsage() {
    Run run = tidepool();
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).startsWith("Usage: tidepool");
  }
}
