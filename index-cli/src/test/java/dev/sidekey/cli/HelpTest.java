package dev.sidekey.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.cli.commands.SidekeyCommand;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine.Model.CommandSpec;

/** What the command says about itself, with no cluster. */
class HelpTest {
  static Stream<String> commands() {
    return leaves(CommandSpec.forAnnotatedObject(SidekeyCommand.class));
  }

  private static Stream<String> leaves(CommandSpec command) {
    return command.subcommands().isEmpty()
        ? Stream.of(command.qualifiedName())
        : command.subcommands().values().stream().flatMap(inner -> leaves(inner.getCommandSpec()));
  }

  @ParameterizedTest
  @MethodSource("commands")
  void helpEndsInAnExample(String command) {
    List<String> words = List.of((command + " --help").split(" "));
    Outcome help = Outcome.inThisProcess("", words.subList(1, words.size()));
    assertThat(help.status()).isZero();
    assertThat(help.out()).containsSubsequence("Example", command);
  }

  @Test
  void noCommandAtAllListsTheCommands() {
    Outcome bare = Outcome.inThisProcess("", List.of());
    assertThat(bare.err()).contains("demo", "import", "query");
    assertThat(bare.status()).isEqualTo(2);
  }

  @Test
  void aConditionWithoutQuotesGetsAHint() {
    Outcome.inThisProcess("", List.of("query", "orders", "city", "=", "Lyon"))
        .assertFailed(2, "double quotes");
  }
}
