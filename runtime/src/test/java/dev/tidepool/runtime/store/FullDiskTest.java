package dev.tidepool.runtime.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidepool.NewEvent;
import dev.tidepool.Pond;
import dev.tidepool.Twin;
import dev.tidepool.runtime.Tidepool;
import dev.tidepool.runtime.fixtures.JavaProcess;
import dev.tidepool.runtime.fixtures.Ledger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FullDiskTest {
  private static final Path PRLIMIT = Path.of("/usr/bin/prlimit");

  @TempDir Path folder;

  /** Publishes until it is refused, and tries on until it succeeds again. */
  public static void main(String[] arguments) throws Exception {
    Pond pond = Tidepool.open(Path.of(arguments[0]));
    Twin<Ledger.Account> twin = pond.register(new Ledger()).spawn("1");
    NewEvent one = Ledger.ACCOUNT.withId("1").event(new Ledger.Paid(1));
    System.out.println("ready");
    int acknowledged = 0;
    boolean refused = false;
    while (true) {
      try {
        acknowledged += pond.publish(Collections.nCopies(100, one)).join().size();
        if (refused) break;
      } catch (CompletionException e) {
        if (!refused) {
          System.out.println("refused " + e.getCause());
          System.out.println("unread " + (acknowledged - twin.state().join().balance()));
        }
        refused = true;
      }
    }
    System.out.println("resumed " + acknowledged);
  }

  @Test
  void l4_aProcessThatCannotWriteReadsOnAndResumesByItself() throws Exception {
    assumeTrue(Files.isExecutable(PRLIMIT));
    int acknowledged;
    try (var child = new JavaProcess(List.of("-XX:TieredStopAtLevel=1"), getClass(), folder)) {
      child.awaitLine("ready");
      limitFiles(child, "1");
      assertThat(child.awaitLine("refused ")).contains("DiskFull", "disk is full", "Make room");
      assertThat(child.awaitLine("unread ")).isEqualTo("0");
      limitFiles(child, "unlimited");
      acknowledged = Integer.parseInt(child.awaitLine("resumed "));
    }
    try (Pond pond = Tidepool.open(folder)) {
      assertThat(pond.offsets().eventCount()).isEqualTo(acknowledged);
      assertThat(pond.register(new Ledger()).spawn("1").state().join().balance())
          .isEqualTo(acknowledged);
    }
  }

  @Test
  void l4_theWarningComesAtATenthOfTheDiskAndAtMostOneGibibyte() {
    assertThat(DiskWatch.verdict(101 << 20, 1000 << 20)).isNull();
    assertThat(DiskWatch.verdict(99 << 20, 1000 << 20)).contains("less than 100 MiB");
    assertThat(DiskWatch.verdict(1L << 30, 1L << 40)).isNull();
    assertThat(DiskWatch.verdict(15 << 20, 40 << 20)).contains("less than 16 MiB");
    assertThat(DiskWatch.verdict(4096, 40 << 20)).contains("is full");
  }

  private static void limitFiles(JavaProcess child, String bytes) throws Exception {
    var command = List.of(PRLIMIT.toString(), "--pid=" + child.pid(), "--fsize=" + bytes + ":");
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
  }
}
