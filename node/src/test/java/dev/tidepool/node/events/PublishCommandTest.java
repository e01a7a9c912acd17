package dev.tidepool.node.events;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidepool.Event;
import dev.tidepool.node.Run;
import dev.tidepool.node.WithShell;
import org.junit.jupiter.api.Test;

class PublishCommandTest extends WithShell {

  @Test
  void aRetryUnderTheSameKeyStoresNothing() {
    for (int attempt = 0; attempt < 2; attempt++) {
      shell.ok("publish", "--id", "order:1", "-t", "rush", "--key", "one", "7");
      assertThat(shell.piping("1\n1\n", "publish", "-t", "a", "--key", "lines").out())
          .contains("2 events");
    }

    assertThat(shell.events()).extracting(Event::payload).containsExactly(7, 1, 1);
    assertThat(shell.events().get(0).meta().tags()).containsExactly("order", "order:1", "rush");
  }

  @Test
  void aBadLineStopsItAndSaysHowFarItCame() {
    Run run = shell.piping("{\"tags\":[\"a\"],\"payload\":1}\n\n{oops}\n{}", "publish");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("Line 3", "Published before that: 1 event.");
    assertThat(shell.events()).hasSize(1);
  }
}
