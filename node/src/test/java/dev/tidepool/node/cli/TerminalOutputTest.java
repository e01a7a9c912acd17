package dev.tidepool.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

class TerminalOutputTest {
  private final StringWriter shown = new StringWriter();
  private final PrintWriter err = new PrintWriter(shown);

  @Test
  void badInputIsToldAsItIsEvenFromAFuture() {
    var failure = new CompletionException(new BadInputException("Mend \033[2J it."));
    assertThat(Errors.report(failure, err)).isEqualTo(2);
    assertThat(shown.toString()).isEqualToIgnoringNewLines("tidepool: Mend \\u001b[2J it.");
  }

  @Test
  void anUnforeseenFailureIsOneLineAndStatusOne() {
    assertThat(Errors.report(new ArithmeticException("long overflow"), err)).isEqualTo(1);
    assertThat(shown.toString()).hasLineCount(1).contains("ArithmeticException: long overflow");
  }

  @Test
  void progressShowsOnATerminalAloneAndLeavesNothingBehind() {
    try (var piped = new Progress(err, false)) {
      piped.show("Rows", 1, 2);
    }
    assertThat(shown.toString()).isEmpty();
    try (var watched = new Progress(err, true)) {
      watched.show("Rows", 1000, 4543);
    }
    assertThat(shown.toString()).isEqualTo("\r\033[KRows: 1,000 of 4,543\r\033[K");
  }
}
