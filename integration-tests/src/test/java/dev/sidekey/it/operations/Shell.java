package dev.sidekey.it.operations;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.HTableDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Stands in for the HBase shell, which is not among the build's dependencies: it reads the
 * arguments of an {@code alter}, and makes the one change to the descriptor that the shell would.
 */
final class Shell {
  static final String FAMILY = "NAME => '_i', METADATA => {'sidekey.entries' => 'true'}";
  static final String GUARD = "'coprocessor' => '|dev.sidekey.server.SidekeyGuard|1|'";
  static final String WRITER =
      "'coprocessor' => '|dev.sidekey.server.SidekeyCoprocessor|2147483646|'";

  private static final Pattern TOKEN = Pattern.compile("'[^']*'|\"[^\"]*\"|\\w+|[{}]");

  private Shell() {}

  /** A hash's keys with their texts, and the entries of its METADATA and its CONFIGURATION. */
  private record Argument(
      Map<String, String> values,
      Map<String, String> metadata,
      Map<String, String> configuration) {}

  /** The arguments of each {@code alter 'orders'} in the operator's manual, in order. */
  static List<String> documented() throws IOException {
    return Pattern.compile("(?m)^alter 'orders',(.*(?:\\n .*)*)")
        .matcher(Files.readString(Path.of("../docs/operations.md")))
        .results()
        .map(command -> command.group(1))
        .toList();
  }

  static void alter(Orders orders, String arguments) throws IOException {
    String hashes = arguments.strip().startsWith("{") ? arguments : "{" + arguments + "}";
    Deque<String> tokens =
        new ArrayDeque<>(TOKEN.matcher(hashes).results().map(MatchResult::group).toList());
    TableDescriptor table = orders.descriptor();
    while (!tokens.isEmpty()) {
      table = altered(table, hash(tokens));
    }
    orders.cluster().admin().modifyTable(table);
  }

  private static Argument hash(Deque<String> tokens) {
    assertThat(tokens.pop()).isEqualTo("{");
    Argument argument =
        new Argument(new LinkedHashMap<>(), new LinkedHashMap<>(), new LinkedHashMap<>());
    for (String key = tokens.pop(); !key.equals("}"); key = tokens.pop()) {
      if (key.equals("METADATA")) {
        argument.metadata.putAll(hash(tokens).values);
      } else if (key.equals("CONFIGURATION")) {
        argument.configuration.putAll(hash(tokens).values);
      } else {
        argument.values.put(unquoted(key), unquoted(tokens.pop()));
      }
    }
    return argument;
  }

  private static String unquoted(String token) {
    return token.matches("\\w+") ? token : token.substring(1, token.length() - 1);
  }

  @SuppressWarnings("deprecation") // as the shell calls it
  private static TableDescriptor altered(TableDescriptor table, Argument argument)
      throws IOException {
    TableDescriptorBuilder next = TableDescriptorBuilder.newBuilder(table);
    String name = argument.values.remove("NAME");
    if ("table_att_unset".equals(argument.values.remove("METHOD"))) {
      assertThat(table.getValue(name)).isNotNull();
      next.removeValue(name);
    } else if (name != null) {
      byte[] family = Bytes.toBytes(name);
      if (table.hasColumnFamily(family)) {
        next.modifyColumnFamily(altered(table.getColumnFamily(family), argument));
      } else {
        next.setColumnFamily(altered(ColumnFamilyDescriptorBuilder.of(family), argument));
      }
    } else {
      argument.metadata.forEach(next::setValue);
      assertThat(argument.values.keySet()).isSubsetOf("coprocessor");
      for (String spec : argument.values.values()) {
        HTableDescriptor legacy = new HTableDescriptor(next.build());
        next = TableDescriptorBuilder.newBuilder(legacy.addCoprocessorWithSpec(spec));
      }
    }
    return next.build();
  }

  /** The shell's names for a family's settings are those under which they are stored. */
  private static ColumnFamilyDescriptor altered(ColumnFamilyDescriptor family, Argument argument) {
    ColumnFamilyDescriptorBuilder next = ColumnFamilyDescriptorBuilder.newBuilder(family);
    argument.values.forEach(next::setValue);
    argument.metadata.forEach(next::setValue);
    argument.configuration.forEach(next::setConfiguration);
    return next.build();
  }
}
