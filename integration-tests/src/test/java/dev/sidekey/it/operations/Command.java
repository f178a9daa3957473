package dev.sidekey.it.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.cli.commands.SidekeyCommand;
import dev.sidekey.cli.output.Terminal;
import dev.sidekey.it.Cluster;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.stream.Stream;

/** One run of the sidekey command, in this process. */
record Command(int status, String out, String err) {
  static Command run(Cluster cluster, Object... words) {
    return answering("", cluster, words);
  }

  static Command answering(String input, Cluster cluster, Object... words) {
    Stream<Object> target = Stream.of("--zk", quorum(cluster));
    return with(input, Map.of(), Stream.concat(Stream.of(words), target).toArray());
  }

  static Command with(String input, Map<String, String> environment, Object... words) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            new ByteArrayInputStream(input.getBytes(UTF_8)), out, new PrintWriter(err), false);
    String[] arguments = Stream.of(words).map(Object::toString).toArray(String[]::new);
    int status = SidekeyCommand.run(terminal, environment, arguments);
    return new Command(status, out.toString(), err.toString());
  }

  static String quorum(Cluster cluster) {
    return "127.0.0.1:" + cluster.utility().getZkCluster().getClientPort();
  }

  /** All that it printed, given that it ended with this status. */
  String endedWith(int expected) {
    assertThat(status).as("%s%s", out, err).isEqualTo(expected);
    return out + err;
  }
}
