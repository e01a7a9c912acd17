package dev.tidepool.node.replay;

import static dev.tidepool.node.Run.tidepool;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidepool.node.Run;
import dev.tidepool.simulation.Mismatch;
import dev.tidepool.simulation.replay.Replay;
import dev.tidepool.twins.Case;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayCommandTest {
  private static final Path SAMPLE = Path.of("../samples/workshop.csv");
  private static final String HEADER = "Order,Step,Station,Finished\n";

  @TempDir Path folder;

  @Test
  void theSampleConvergesThroughPartitionsAndTimeTravels() throws IOException {
    JsonNode result = json(replay(SAMPLE, "--json"));
    assertThat(result.get("events").asInt()).isEqualTo(64);
    assertThat(result.get("devices").asInt()).isEqualTo(7);
    assertThat(result.get("partitions").asInt()).isPositive();
    assertThat(result.get("timeTravels").asInt()).isPositive();
    assertThat(result.get("converged").asBoolean()).isTrue();
    assertThat(result.get("cases")).hasSize(12);
    assertThat(result.at("/cases/WO-104/route").findValuesAsText("activity"))
        .containsExactly("Cut", "Mill", "Deburr", "Inspect", "Rework, by hand", "Inspect", "Pack");
  }

  @Test
  void neitherTheSeedNorTheOrderOfRowsChangesARoute() throws IOException {
    var lines = new ArrayList<>(Files.readAllLines(SAMPLE));
    Collections.shuffle(lines.subList(1, lines.size()), new Random(3));
    Run shuffled = replay(String.join("\n", lines), "--json", "--seed", "99");
    assertThat(json(shuffled).get("cases")).isEqualTo(json(replay(SAMPLE, "--json")).get("cases"));
  }

  @Test
  void printsExactlyOneDocument() throws IOException {
    Run run = replay(HEADER + "7,Cut,Säge,31.01.2024 18:05\n", "--json", "--zone", "Europe/Berlin");
    assertThat(run.out().strip())
        .isEqualTo(
            "{\"events\":1,\"devices\":1,\"partitions\":0,\"timeTravels\":0,\"converged\":true,"
                + "\"cases\":{\"7\":{\"route\":[{\"activity\":\"Cut\",\"device\":\"S\\u00E4ge\","
                + "\"time\":\"2024-01-31T17:05:00Z\"}]}}}");
    assertThat(run.err()).isEmpty();
  }

  @Test
  void theSummaryShowsAFilesTextAsText() throws IOException {
    Run run = replay(HEADER + "7,Cut\033[2J,Saw,2024-01-31\n");
    assertThat(run.out()).contains("1 event of 1 case on 1 node", "yes").doesNotContain("\033");
  }

  @Test
  void badInputEndsWithStatusTwoAndNoResult() throws IOException {
    assertRefused(replay(HEADER + "7,Cut,Saw,01/02/2024\n", "--json"), "--date-order");
    assertRefused(replay("Order,Step,Machine,Finished\n"), "--device");
    assertRefused(replay(HEADER), "no rows");
    assertRefused(replay(HEADER + "7,Cut,Saw,2024-01-31\n7,Pack,Saw,9999-12-31\n"), "200 years");
    assertRefused(replay(folder.resolve("absent.csv")), "no file");
    assertRefused(replay(SAMPLE, "--zone", "Mars"), "Europe/Berlin");
  }

  @Test
  void aTwinThatDisagreesIsReported() throws IOException {
    var empty = new Case(List.of());
    var cut = new Case(List.of(new Case.Step("Cut", "Saw", Instant.EPOCH)));
    var wrong = List.of(new Mismatch<>("Lathe", "7", cut, empty));
    var report =
        new ReplayReport(new Replay.Outcome(1, 2, Map.of(), 0, Map.of("7", cut), wrong, 0), 5);
    var printed = new StringWriter();
    report.printJson(new PrintWriter(printed));
    assertThat(printed.toString()).contains("\"converged\":false");
    assertThat(report.disagreement()).contains("\"7\" on \"Lathe\"", "--seed 5");
  }

  private static void assertRefused(Run run, String remedy) {
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(remedy).doesNotContain("Exception");
  }

  private Run replay(String content, String... options) throws IOException {
    return replay(Files.writeString(folder.resolve("log.csv"), content), options);
  }

  private static Run replay(Path file, String... options) {
    var args = new ArrayList<>(List.of("replay", file.toString()));
    args.addAll(List.of("--case=Order", "--activity=Step", "--device=Station", "--time=Finished"));
    args.addAll(List.of(options));
    return tidepool(args.toArray(String[]::new));
  }

  private static JsonNode json(Run run) throws IOException {
    assertThat(run.status()).as(run.err()).isZero();
    return new ObjectMapper().readTree(run.out());
  }
}
