package dev.tidepool.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidepool.node.backup.BackupCommand;
import dev.tidepool.node.cli.Errors;
import dev.tidepool.node.demo.DemoCommand;
import dev.tidepool.node.events.ExportCommand;
import dev.tidepool.node.events.PublishCommand;
import dev.tidepool.node.events.QueryCommand;
import dev.tidepool.node.events.SubscribeCommand;
import dev.tidepool.node.imports.ImportCommand;
import dev.tidepool.node.inspect.TwinCommand;
import dev.tidepool.node.replay.ReplayCommand;
import dev.tidepool.node.serve.KeygenCommand;
import dev.tidepool.node.serve.NodeCommand;
import dev.tidepool.node.serve.SecretCommand;
import dev.tidepool.node.swarm.RosterCommand;
import dev.tidepool.node.swarm.StatusCommand;
import dev.tidepool.node.swarm.SyncCommand;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code tidepool} command. Each subcommand lives in a package of its own. */
@Command(
    name = "tidepool",
    description = "Twins that agree on every device, whatever the network did.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "%nExample:",
      "  tidepool demo",
      "%nExit status: 0 done, 1 the job failed or a check found a fault, 2 wrong use or bad input."
    })
public final class Main {
  static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          PublishCommand.class,
          QueryCommand.class,
          SubscribeCommand.class,
          TwinCommand.class,
          StatusCommand.class,
          SyncCommand.class,
          RosterCommand.Retire.class,
          RosterCommand.Reinstate.class,
          ImportCommand.class,
          ExportCommand.class,
          BackupCommand.class,
          ReplayCommand.class,
          KeygenCommand.class,
          NodeCommand.class,
          SecretCommand.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  private Main() {}

  public static void main(String[] args) {
    System.exit(run(writer(FileDescriptor.out), writer(FileDescriptor.err), args));
  }

  /** Runs a command, and returns its exit status. */
  public static int run(PrintWriter out, PrintWriter err, String... args) {
    var command =
        commandFor(args)
            .setOut(out)
            .setErr(err)
            .setUsageHelpWidth(100)
            .setCaseInsensitiveEnumValuesAllowed(true)
            // A column may well be called "@timestamp".
            .setExpandAtFiles(false)
            .setParameterExceptionHandler((wrongUse, given) -> Errors.report(wrongUse, err))
            .setExecutionExceptionHandler((failure, line, parsed) -> Errors.report(failure, err));
    try {
      if (args.length == 0) {
        command.usage(err);
        return ExitCode.USAGE;
      }
      int status = command.execute(withHelpAsOption(args));
      return out.checkError() && status == ExitCode.OK ? Errors.reportLostOutput(err) : status;
    } catch (VirtualMachineError | LinkageError failure) {
      return Errors.report(failure, err);
    } finally {
      out.flush();
      err.flush();
    }
  }

  /** Reading every subcommand's options takes longer than most commands do. */
  private static CommandLine commandFor(String[] args) {
    var command = new CommandLine(new Main());
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(
                type -> args.length > 0 && type.getAnnotation(Command.class).name().equals(args[0]))
            .toList();
    for (Class<?> type : named.isEmpty() ? COMMANDS : named) command.addSubcommand(type);
    return command;
  }

  /** {@code help replay} means {@code replay --help}. */
  private static String[] withHelpAsOption(String[] args) {
    if (!args[0].equals("help")) return args;
    return Stream.concat(Stream.of(args).skip(1), Stream.of("--help")).toArray(String[]::new);
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), true, UTF_8);
  }
}
