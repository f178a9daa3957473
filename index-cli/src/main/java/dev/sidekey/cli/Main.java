package dev.sidekey.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidekey.cli.commands.SidekeyCommand;
import dev.sidekey.cli.output.Terminal;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.List;

/** Connects the sidekey command to this process. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    // Before parsing, which loads HBase classes and with them their loggers.
    boolean verbose = List.of(arguments).contains("--verbose");
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", verbose ? "info" : "off");
    System.setProperty("org.slf4j.simpleLogger.showDateTime", "true");
    // A stopping HBase master can list its threads on System.out, which would corrupt the results.
    System.setOut(
        verbose ? System.err : new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
    Terminal terminal =
        new Terminal(
            System.in,
            new BufferedWriter(
                new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8)),
            new PrintWriter(System.err, true, UTF_8),
            Boolean.getBoolean("sidekey.interactive"));
    System.exit(SidekeyCommand.run(terminal, System.getenv(), arguments));
  }
}
