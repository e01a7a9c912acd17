package dev.tidepool.node.serve;

import static java.util.Objects.requireNonNull;

import dev.tidepool.node.cli.BadInputException;
import dev.tidepool.node.cli.Text;
import dev.tidepool.node.storage.Secrets;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** Works on the data folder itself, so whoever may write there is an operator. */
@Command(
    name = "secret",
    header = "Issues, lists and revokes the secrets that apps log in with.",
    description = "Run it on the node's machine. A running node follows at once.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "%nExamples:",
      "  tidepool secret issue com.example.press --data data",
      "  tidepool secret list --data data",
      "  tidepool secret revoke com.example.press --data data"
    })
public final class SecretCommand {
  @Spec @Nullable CommandSpec spec;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "The node's folder.")
  @Nullable String data;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description = "The node's settings, if they name its folder.")
  @Nullable Path config;

  @Command(
      header = "Prints a new secret, which cannot be shown again.",
      description = "The app gives it as the \"signature\" of its manifest.",
      footer = {"%nExample:", "  tidepool secret issue com.example.press --data data"})
  void issue(
      @Parameters(paramLabel = "APP_ID", description = "The app that may use it.") String appId,
      @Option(
              names = "--operator",
              description = "Also allows import, backup, retire and reinstate.")
          boolean operator) {
    try {
      Secrets.checkAppId(appId);
    } catch (IllegalArgumentException e) {
      throw new BadInputException(String.valueOf(e.getMessage()), e);
    }
    try (Secrets secrets = open()) {
      out().println(secrets.issue(appId, operator));
    }
  }

  @Command(
      header = "Lists the secrets' ids, roles, dates and apps.",
      footer = {"%nExample:", "  tidepool secret list --data data"})
  void list() {
    try (Secrets secrets = open()) {
      String row = "%-12s  %-8s  %-20s  %s%n";
      out().printf(row, "ID", "ROLE", "ISSUED", "APP");
      for (Secrets.Grant grant : secrets.list()) {
        String role = grant.operator() ? "operator" : "app";
        out().printf(row, grant.id(), role, grant.issued(), grant.appId());
      }
    }
  }

  @Command(
      header = "Revokes one secret, or all those of an app.",
      description = "Its tokens stop working, and its sockets and streams end within a second.",
      footer = {"%nExample:", "  tidepool secret revoke com.example.press --data data"})
  void revoke(
      @Parameters(paramLabel = "ID|APP_ID", description = "As the list shows it.") String which) {
    try (Secrets secrets = open()) {
      int count = secrets.revoke(which);
      if (count == 0) {
        throw new BadInputException("No secret has that id or app. See \"tidepool secret list\".");
      }
      out().println("Revoked " + Text.count(count, "secret") + ".");
    }
  }

  private Secrets open() {
    var given =
        new GivenSettings(data == null ? Map.of() : Map.of(Setting.DATA, List.of(data)), config);
    Path folder = NodeSettings.data(given);
    if (!Files.isDirectory(folder)) {
      throw given.bad(
          Setting.DATA,
          "There is no folder %s. Make it, or start the node first.".formatted(folder));
    }
    return new Secrets(folder);
  }

  private PrintWriter out() {
    return requireNonNull(spec).commandLine().getOut();
  }
}
