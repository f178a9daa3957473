package dev.sidekey.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.cli.cluster.Session;
import dev.sidekey.cli.commands.SidekeyCommand;
import dev.sidekey.cli.shell.Suggestions;
import dev.sidekey.client.Sidekey;
import dev.sidekey.embedded.DirectoryInUseException;
import dev.sidekey.embedded.EmbeddedHBase;
import dev.sidekey.schema.Column;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.jline.reader.Candidate;
import org.jline.reader.Parser;
import org.jline.reader.impl.DefaultParser;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.Model.CommandSpec;

/** Runs every command against a real HBase. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CommandLineTest {
  @TempDir static Path directory;
  private static EmbeddedHBase hbase;

  @BeforeAll
  static void importOrders() throws IOException {
    hbase = EmbeddedHBase.start(directory.resolve(".sidekey"), 0, 1);
    String orders =
        file(
            """
            id,city,zip,amount,Day placed
            1,Lyon,00501,250,2024-01-31
            2,Lyon,10001,-5,2024-02-01
            3,城关镇,10001,100,
            4,Lyon,=1+1,100,2024-03-01
            5,Oslo,,,2024-03-02
            """);
    assertThat(
            sidekey(
                    "import",
                    "orders",
                    orders,
                    "--key",
                    "id",
                    "--index",
                    "city,amount",
                    "--index",
                    "id")
                .lines())
        .map(line -> line.replaceAll(" +", " "))
        .contains("id int64, row key", "zip text", "amount int64", "Day placed iso-date");
  }

  @AfterAll
  static void stop() throws IOException {
    hbase.close();
  }

  @Test
  void queriesPrintRowsInEachFormat() {
    assertThat(
            query(
                    "city = 'Lyon' and amount >= 100",
                    "--order-by",
                    "amount",
                    "--desc",
                    "--format",
                    "csv")
                .lines())
        .containsExactly(
            "id,city,zip,amount,Day placed",
            "1,Lyon,00501,250,2024-01-31",
            "4,Lyon,'=1+1,100,2024-03-01");
    assertThat(query("id = 3", "--select", "amount,Day placed", "--format", "json").lines())
        .containsExactly("[", "{\"id\":3,\"amount\":100,\"Day placed\":null}", "]");
    assertThat(
            query("city = 'Lyon'", "--order-by", "city,amount", "--limit", "1", "--keys-only")
                .lines())
        .containsExactly("id", "--", " 2");
  }

  @Test
  void queriesSummarise() {
    assertThat(query("city = 'Lyon'", "--count").lines()).containsExactly("3");
    assertThat(query("city = 'Lyon'", "--min", "amount").lines()).containsExactly("-5");
    assertThat(query("city = 'Lyon'", "--max", "Day placed").lines()).containsExactly("2024-03-01");
    assertThat(query("city = 'Lyon'", "--sum", "amount", "--timeout", "1m").lines())
        .containsExactly("345");
    assertThat(query("id > 0", "--count-by", "city", "--format", "csv").lines())
        .containsExactly("city,count", "Lyon,3", "Oslo,1", "城关镇,1");
    assertThat(query("city = 'Lyon'", "--explain", "--use-index", "by_city_amount").lines())
        .anyMatch(line -> line.contains("by_city_amount"))
        .contains("rows returned: 3");
  }

  @Test
  void pagesFollowEachOther() {
    String[] request = {
      "id > 0", "--order-by=id:desc", "--keys-only", "--format=csv", "--page-size=3"
    };
    Outcome first = query(request);
    assertThat(first.lines()).containsExactly("id", "5", "4", "3");
    String token = first.err().substring(first.err().lastIndexOf(' ')).strip();
    Outcome second = query(ArrayUtils.addAll(request, "--after", token));
    assertThat(second.lines()).containsExactly("id", "2", "1");
    assertThat(second.err()).contains("last page");
  }

  @Test
  void mistakesGetShortAnswers() {
    query("city = 'Lyon' and amont > 1").assertFailed(2, "and >>>amont");
    query("zip = '10001'").assertFailed(1, "sidekey index create orders");
    assertThat(query("zip = '10001'", "--allow-scan", "--count").lines()).containsExactly("2");
    query("id = 1", "--sum", "city").assertFailed(2, "--sum needs numbers");
    query("id = 1", "--count", "--min", "id").assertFailed(2, "mutually exclusive");
    query("id = 1", "--after", "nonsense").assertFailed(1, "token");
    sidekey("query", "absent", "a = 1").assertFailed(1, "There is no table absent");
    sidekey("create", "orders").assertFailed(1, "Table orders already exists");
    sidekey("index", "verify", "orders", "absent").assertFailed(1, "no index named absent");
  }

  @Test
  void verifyNamesAWriteThatBypassedSidekeyAndRepairMendsIt() throws IOException {
    sidekey("import", "towns", file("id,name\na,Lyon\nb,Oslo\n"), "--key", "id", "--index", "name")
        .lines();
    TableName towns = TableName.valueOf("towns");
    try (Connection connection = ConnectionFactory.createConnection(hbase.configuration());
        Admin admin = connection.getAdmin();
        Table table = Sidekey.on(connection).table(towns)) {
      TableDescriptor attached = admin.getDescriptor(towns);
      admin.modifyTable(
          TableDescriptorBuilder.newBuilder(attached)
              .removeCoprocessor(Catalog.COPROCESSOR)
              .build());
      table.put(Column.text("d:name").addTo(new Put(Bytes.toBytes("a")), "Nice"));
      // Without this token of custody, the regions would notice the gap and rebuild.
      for (RegionInfo region : admin.getRegions(towns)) {
        Path folder =
            directory.resolve(".sidekey/hbase/data/default/towns/" + region.getEncodedName());
        Files.createFile(Files.createDirectories(folder.resolve(".tmp")).resolve("sidekey"));
      }
      admin.modifyTable(attached);
    }

    Outcome found = sidekey("index", "verify", "towns");
    assertThat(found.status()).isEqualTo(1);
    assertThat(found.out().lines())
        .containsExactly(
            "by_name: WRONG, 2 rows checked, 1 missing, 1 stale", "  missing a", "  stale a");
    assertThat(sidekey("index", "repair", "towns").lines().getFirst())
        .startsWith("by_name: repaired");
    assertThat(sidekey("index", "verify", "towns").lines())
        .containsExactly("by_name: consistent, 2 rows checked");
    assertThat(
            sidekey(
                    "query",
                    "towns",
                    "name in ('Lyon', 'Nice')",
                    "--count-by",
                    "name",
                    "--format",
                    "csv")
                .lines())
        .containsExactly("name,count", "Nice,1");
  }

  @Test
  void anIndexLivesAndDies() throws IOException {
    sidekey("create", "users", "--regions", "2").lines();
    try (Connection connection = ConnectionFactory.createConnection(hbase.configuration());
        Table users = Sidekey.on(connection).table(TableName.valueOf("users"))) {
      Put put = new Put(Bytes.toBytes("ann"));
      Column.text("d:email").addTo(put, "Ann@Example.org");
      Column.text("d:age").addTo(put, "forty");
      users.put(Column.int16("d:flags").addTo(put, (short) 1));
    }
    sidekey(
            "index",
            "create",
            "users",
            "by_mail",
            "lower(d:email):text",
            "d:age:int64:desc",
            "--include",
            "d:email:text",
            "--where",
            "email is not null",
            "--skip-type-check")
        .lines();
    assertThat(
            sidekey(
                    "query",
                    "users",
                    "lower(email) = 'ann@example.org' and email is not null",
                    "--format",
                    "csv")
                .lines())
        .containsExactly("key,email,age,d:flags", "ann,Ann@Example.org,forty,\\x00\\x01");
    assertThat(sidekey("index", "list", "users").lines().getLast())
        .contains("by_mail", "d:age:int64:desc", "ready");
    assertThat(sidekey("index", "verify", "users").lines())
        .containsExactly("by_mail: consistent, 1 row checked, 1 undecodable", "  undecodable ann");
    assertThat(sidekey("index", "repair", "users", "by_mail").lines().getFirst())
        .startsWith("by_mail: consistent");
    assertThat(sidekey("status").lines())
        .anyMatch(line -> line.matches("users .* hash +2 .*by_mail ready"));
    assertThat(sidekey("status", "users", "--format", "csv").lines()).hasSize(3);

    sidekey("index", "drop", "users", "by_mail").assertFailed(1, "Nothing was changed");
    Outcome.inThisProcess(
            "y\n", List.of("index", "drop", "users", "by_mail", "--zk", hbase.address()))
        .lines();
    assertThat(sidekey("index", "list", "users", "--format", "json").lines()).containsExactly("[]");
  }

  @Test
  void laterImportsAddUpdateOrChangeNothing() throws IOException {
    sidekey("create", "stock", "--regions", "2").lines();
    sidekey(
            "import",
            "stock",
            file("sku,n,note\na,1,old\nb,2,old\n"),
            "--key",
            "sku",
            "--index",
            "n")
        .lines();
    Outcome update =
        sidekey(
            "import", "stock", file("SKU;N;Note\nb;3;\nc;4;new\n"), "--key", "sku", "--index", "n");
    assertThat(update.err()).contains("Updated 1 row ");
    sidekey("import", "stock", file("sku,n\nd,5\ne,5.5\n"), "--key", "sku")
        .assertFailed(1, "line 3, column n");
    sidekey("import", "stock", file("sku,n\nd,5\n")).assertFailed(2, "--key");
    assertThat(sidekey("query", "stock", "n > 0", "--order-by", "n", "--format", "csv").lines())
        .containsExactly("sku,n,note", "a,1,old", "b,3,", "c,4,new");
  }

  @Test
  void generatedKeysKeepEveryRowAndAClosedPipeEndsTheQuery() throws Exception {
    String twins = file("n,text\n" + ("1," + "x".repeat(200) + "\n").repeat(2500));
    sidekey("import", "twins", twins, "--index", "n").lines();
    sidekey("import", "twins", twins).lines();
    assertThat(sidekey("query", "twins", "n = 1", "--count").lines()).containsExactly("5000");

    // With no --zk, this joins the HBase that holds .sidekey.
    Process query = Outcome.start(directory, "query", "twins", "n = 1");
    assertThat(query.inputReader(UTF_8).readLine()).startsWith("key");
    query.getInputStream().close();
    assertThat(query.errorReader(UTF_8).lines())
        .singleElement()
        .asString()
        .contains("embedded HBase");
    assertThat(query.waitFor()).isZero();
  }

  @Test
  void aDirectoryHoldsOneHBase() throws Exception {
    assertThatThrownBy(() -> EmbeddedHBase.start(directory.resolve(".sidekey"), 0, 1))
        .isInstanceOf(DirectoryInUseException.class);
    Outcome.of(Outcome.start(directory, "serve", "--port", "0"))
        .assertFailed(1, "Another HBase is running");
  }

  @Test
  void aSilentClusterIsGivenUpOn() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Outcome.of(Outcome.start(directory, "status", "--zk", "127.0.0.1:" + silent.getLocalPort()))
          .assertFailed(1, "Cannot reach HBase at 127.0.0.1:");
    }
  }

  @Test
  void acknowledgedWritesSurviveAKillAndARestart(@TempDir Path home) throws Exception {
    String rows =
        file(IntStream.range(0, 100).mapToObj(Integer::toString).collect(joining("\n", "n\n", "")));
    Process server = Outcome.start(home, "serve", "--port", "0");
    try {
      assertThat(server.inputReader(UTF_8).readLine()).isEqualTo("ready");
      String address = "127.0.0.1:" + EmbeddedHBase.portOf(home.resolve(".sidekey")).orElseThrow();
      Outcome.inThisProcess("", List.of("import", "kept", rows, "--index", "n", "--zk", address))
          .lines();
    } finally {
      server.destroyForcibly().waitFor();
    }
    // Each of these starts HBase on a new port: after the kill, and then after a clean stop.
    for (int start = 0; start < 2; start++) {
      assertThat(Outcome.of(Outcome.start(home, "query", "kept", "n >= 0", "--sum", "n")).lines())
          .containsExactly("4950");
    }
  }

  @Test
  void standardInputIsImportedUnderAProgressBar() {
    Outcome loaded =
        Outcome.inThisProcess(
            "{\"id\":9,\"doc\":{\"os\":\"linux\"}}\n{\"id\":10,\"doc\":{\"os\":\"ios\"}}\n",
            List.of("import", "piped", "-", "--key=id", "--regions=1", "--zk", hbase.address()),
            true);
    assertThat(loaded.err()).contains("Checking standard input", "█ 100%  Writing 2 rows");
    assertThat(sidekey("query", "piped", "id in (9, 11)", "--format=csv").lines())
        .containsExactly("id,doc", "9,\"{\"\"os\"\":\"\"linux\"\"}\"");
    // As text, the key 10 would sort before 9.
    sidekey("query", "piped", "id > 9").assertFailed(1, "sidekey index create");
    assertThat(sidekey("query", "piped", "id > 9", "--allow-scan", "--count").lines())
        .containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource({"hash", "hash-prefix:2", "reverse", "random-salt", "plain"})
  void everyLayoutTakesImports(String layout) throws IOException {
    String table = layout.replaceAll("\\W", "_");
    String[] load = {"import", table, "--key=id", "--index=n", "--layout", layout, "--regions=2"};
    sidekey(ArrayUtils.add(load, file("id,n\na1,1\nb2,2\n"))).lines();
    assertThat(sidekey(ArrayUtils.add(load, file("id,n\nb2,5\nc3,3\n"))).err())
        .contains("Updated 1 row");
    assertThat(sidekey("query", table, "n > 0", "--count").lines()).containsExactly("3");
    assertThat(sidekey("query", table, "id = 'c3'", "--select=_key,n", "--format=csv").lines())
        .containsExactly("id,n", "c3,3");
    Outcome range = sidekey("query", table, "id like 'c%'", "--count");
    if (layout.equals("reverse")) {
      range.assertFailed(1, "sidekey index create reverse by_id");
    } else {
      assertThat(range.lines()).containsExactly("1");
    }
    sidekey("import", table, file("id\nz\n"), "--key=id", "--layout=reverse:binary")
        .assertFailed(2, "cannot change");
  }

  @Test
  void statusShowsSkewAsBars() throws IOException {
    String rows = file("id\na\nb\nc\nd\né\n");
    sidekey("import", "skewed", rows, "--key=id", "--index=id", "--layout=plain", "--regions=2")
        .lines();
    List<String> chart = sidekey("status", "skewed").lines();
    assertThat(chart.get(2)).contains("██████████ 4", "100%");
    assertThat(chart.get(3)).contains("██▌······· 1", "100%");
    assertThat(chart.getLast()).isEqualTo("by_id: ready");
  }

  @Test
  void theShellRunsLinesUntilOneFails() {
    Outcome script =
        Outcome.inThisProcess(
            """
            # A comment's quote opens nothing.
            query orders "city = 'Lyon' and amount != 250" --count
            ./sidekey query orders "city = 'Lyon' and \\"Day placed\\" > '2024-02-15'" --count
            index drop orders by_id
            y
            """,
            List.of("shell", "--zk", hbase.address()));
    assertThat(script.out().lines()).containsExactly("2", "1");
    assertThat(script.err()).containsOnlyOnce("Using HBase").contains("Stopped at line 4");
    assertThat(script.status()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "qu | query",
        "index ve | verify",
        "query ord | orders",
        "query orders --sel | --select",
        "query orders --format j | json",
        "query orders --limit 5 --select city,am | city,amount",
        "query orders \"city = 'Lyon' and am | city = 'Lyon' and amount",
        "query orders \"Da | \"Day placed\"",
        "index drop orders by_c | by_city_amount"
      })
  void theShellCompletes(String typed, String expected) throws IOException {
    List<Candidate> candidates = new ArrayList<>();
    try (Session session = Session.open(hbase.configuration(), "HBase", () -> {})) {
      new Suggestions(CommandSpec.forAnnotatedObject(SidekeyCommand.class), session)
          .complete(
              null,
              new DefaultParser().parse(typed, typed.length(), Parser.ParseContext.COMPLETE),
              candidates);
    }
    assertThat(candidates).map(Candidate::value).contains(expected);
  }

  private static Outcome query(String... arguments) {
    return sidekey(ArrayUtils.addFirst(ArrayUtils.addFirst(arguments, "orders"), "query"));
  }

  private static Outcome sidekey(String... arguments) {
    List<String> all = new ArrayList<>(List.of(arguments));
    all.addAll(List.of("--zk", hbase.address()));
    return Outcome.inThisProcess("", all);
  }

  private static String file(String text) throws IOException {
    return Files.writeString(Files.createTempFile(directory, "rows", ".csv"), text).toString();
  }
}
