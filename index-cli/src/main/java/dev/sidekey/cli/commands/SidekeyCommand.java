package dev.sidekey.cli.commands;

import dev.sidekey.cli.cluster.Session;
import dev.sidekey.cli.cluster.Target;
import dev.sidekey.cli.output.Terminal;
import dev.sidekey.cli.types.DateSpelling;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The top of the command line: the options that every command takes. */
@Command(
    name = "sidekey",
    description = "Secondary indexes for HBase. To see them work: sidekey demo",
    footer = {
      "%nExamples:",
      "  sidekey import orders orders.csv --key id --index city,amount",
      "  sidekey query orders \"city = 'Lyon' and amount >= 100\"",
      "  sidekey query --help"
    },
    versionProvider = SidekeyCommand.Version.class,
    subcommands = {
      DemoCommand.class,
      ServeCommand.class,
      CreateCommand.class,
      ImportCommand.class,
      IndexCommand.class,
      QueryCommand.class,
      StatusCommand.class,
      ShellCommand.class,
      DoctorCommand.class,
      DetachCommand.class,
      CompletionCommand.class
    })
public final class SidekeyCommand {
  static final String EMBEDDED_DIRECTORY = ".sidekey";

  private static final List<String> NOT_IN_SHELL = List.of("demo", "serve", "shell", "completion");

  private record Host(Target target, Session session) {}

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Sidekey " + Version.class.getPackage().getImplementationVersion()};
    }
  }

  @Option(
      names = "--zk",
      paramLabel = "HOST:PORT",
      scope = ScopeType.INHERIT,
      description =
          "The cluster's ZooKeeper. Default: HBASE_CONF_DIR, or else an embedded HBase in ./.sidekey.")
  @Nullable String quorum;

  @Option(
      names = "--verbose",
      scope = ScopeType.INHERIT,
      description = "Show HBase's log and stack traces.")
  boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  final Terminal terminal;
  final Map<String, String> environment;

  /** The shell that this command runs in. */
  private final @Nullable Host shell;

  private SidekeyCommand(Terminal terminal, Map<String, String> environment, @Nullable Host shell) {
    this.terminal = terminal;
    this.environment = environment;
    this.shell = shell;
  }

  /** Runs one command, and returns its exit status. */
  public static int run(Terminal terminal, Map<String, String> environment, String... arguments) {
    return new SidekeyCommand(terminal, environment, null).parser().execute(arguments);
  }

  int runInShell(Session session, Terminal streams, List<String> words) {
    return new SidekeyCommand(streams, environment, new Host(target(), session))
        .parserOfShell()
        .execute(words.toArray(String[]::new));
  }

  CommandSpec grammarOfShell() {
    return new SidekeyCommand(terminal, environment, null).parserOfShell().getCommandSpec();
  }

  boolean isInShell() {
    return shell != null;
  }

  private CommandLine parserOfShell() {
    CommandLine parser = parser();
    NOT_IN_SHELL.forEach(parser.getCommandSpec()::removeSubcommand);
    return parser;
  }

  private CommandLine parser() {
    return new CommandLine(this)
        .setOut(new PrintWriter(terminal.out()))
        .setErr(terminal.err())
        .setExpandAtFiles(false)
        // A page token may start with -h.
        .setAllowOptionsAsOptionParameters(true)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(TableName.class, Arguments.plainly(TableName::valueOf))
        .registerConverter(KeyLayout.class, Arguments.plainly(KeyLayout::parse))
        .registerConverter(DateSpelling.class, Arguments.plainly(DateSpelling::new))
        .registerConverter(Duration.class, Arguments.plainly(Arguments::duration))
        .setParameterExceptionHandler((mistake, _) -> Failures.wrongCall(terminal, mistake))
        .setExecutionExceptionHandler(
            (failure, _, _) -> Failures.report(terminal, failure, verbose));
  }

  Session connect() throws IOException {
    Target target = target();
    return shell == null ? target.connect(terminal) : shell.session.borrow();
  }

  Target target() {
    if (shell != null) {
      Subcommand.require(quorum == null, "The shell keeps its cluster; give --zk when starting it");
      return shell.target;
    }
    if (quorum != null && !quorum.matches("[^\\s,:]+(:\\d{1,5})?(,[^\\s,:]+(:\\d{1,5})?)*|\\[.+")) {
      throw new IllegalArgumentException("--zk takes HOST:PORT, not '" + quorum + "'");
    }
    String conf = environment.getOrDefault("HBASE_CONF_DIR", "");
    return new Target(quorum, conf.isEmpty() ? null : Path.of(conf), Path.of(EMBEDDED_DIRECTORY));
  }
}
