package dev.tidepool.node.cli;

import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever ended a command into a sentence and an exit status. */
public final class Errors {
  private static final Logger LOG = LoggerFactory.getLogger(Errors.class);

  private Errors() {}

  public static int report(Throwable failure, PrintWriter err) {
    LOG.debug("The command failed", failure);
    Throwable cause = failure;
    while ((cause instanceof CompletionException || cause instanceof ExecutionException)
        && cause.getCause() != null) {
      cause = cause.getCause();
    }
    print(sentence(cause), err);
    boolean usersToMend = cause instanceof BadInputException || cause instanceof ParameterException;
    return usersToMend ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }

  /** A reader that closes its pipe, as {@code head} does, has all that it wants. */
  public static int reportLostOutput(PrintWriter err) {
    if (Terminal.outputIsPipe()) return ExitCode.OK;
    print("Not all of the result could be written: the disk is full or the pipe was closed.", err);
    return ExitCode.SOFTWARE;
  }

  private static void print(String message, PrintWriter err) {
    err.println("tidepool: " + String.join("\n", message.lines().map(Text::printable).toList()));
  }

  private static String sentence(Throwable failure) {
    if (failure instanceof ParameterException wrongUse) {
      List<String> similar =
          wrongUse instanceof UnmatchedArgumentException unknown
              ? unknown.getSuggestions()
              : List.of();
      return "%s.%s See \"%s --help\"."
          .formatted(
              String.valueOf(wrongUse.getMessage()).replaceFirst("\\.$", ""),
              similar.isEmpty() ? "" : " Did you mean " + String.join(" or ", similar) + "?",
              wrongUse.getCommandLine().getCommandSpec().qualifiedName());
    }
    if (failure instanceof OutOfMemoryError) {
      return "Java ran out of memory. Give it more, as in JAVA_OPTS=-Xmx8g, or make the job smaller.";
    }
    // Our own messages are sentences. Any other means little without the name of its class.
    String message = failure.getMessage();
    if (message != null && (message.endsWith(".") || failure instanceof BadInputException))
      return message;
    return "The command failed with %s. To see where, run it with JAVA_OPTS=-Dorg.slf4j.simpleLogger.defaultLogLevel=debug."
        .formatted(failure);
  }
}
