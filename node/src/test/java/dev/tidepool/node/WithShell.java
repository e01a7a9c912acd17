package dev.tidepool.node;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty node. */
public abstract class WithShell {
  @TempDir protected Path home;
  protected Shell shell;

  @BeforeEach
  protected void start() {
    shell = new Shell(home.resolve("data"));
  }

  @AfterEach
  protected void stop() {
    shell.close();
  }
}
