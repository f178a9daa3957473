package dev.sidekey.it.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Setting;
import dev.sidekey.client.Sidekey;
import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.schema.RefusedException;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.log4j.SimpleLayout;
import org.apache.log4j.WriterAppender;
import org.junit.jupiter.api.Test;

/** What an operator sees, through JMX and in the log. */
@ClusterTest
record MonitoringTest(Cluster cluster) {
  private static final Column<String> CITY = Column.text("d:city");
  private static final Index BY_CITY = Index.named("by_city").on(CITY);

  @Test
  void workShowsInJmxAndSlowQueriesInTheLogWithoutTheirValues() throws Exception {
    TableName table = cluster.uniqueName("watched");
    cluster
        .sidekey()
        .createTable(
            TableDescriptorBuilder.newBuilder(table)
                .setColumnFamily(Sidekey.dataFamily("d"))
                .setValue(Setting.SLOW_QUERY_MILLIS.key(), "0")
                .setValue(Setting.BUILD_PAUSED.key(), "true")
                .build(),
            KeyLayout.plain(),
            List.of(),
            List.of(BY_CITY));

    try (Table writer = cluster.connection().getTable(table)) {
      writer.put(
          IntStream.range(0, 50)
              .mapToObj(
                  row -> CITY.addTo(new Put(Bytes.toBytes(row)), row < 7 ? "Secretville" : "Lyon"))
              .toList());
    }
    StringWriter log = new StringWriter();
    var appender = new WriterAppender(new SimpleLayout(), log);
    org.apache.log4j.Logger.getLogger("dev.sidekey.server").addAppender(appender);
    try {
      assertThat(cluster.sidekey().query(table).where(CITY.eq("Secretville")).page(20).rows())
          .hasSize(7);
    } finally {
      org.apache.log4j.Logger.getLogger("dev.sidekey.server").removeAppender(appender);
    }
    assertThatThrownBy(() -> cluster.sidekey().query(table).where(CITY.isNull()).count())
        .isInstanceOf(RefusedException.class);
    cluster.sidekey().startIndex(table, Index.named("paused").on(CITY.ignoringCase()));

    assertThat(log.toString())
        .contains("Slow query on " + table, "index by_city (d:city =)", "7 returned")
        .doesNotContain("Secretville");
    Map<String, Long> atLeast =
        Map.of(
            "Query_num_ops",
            1L,
            "EntriesRead",
            7L,
            "RowsFetched",
            7L,
            "RowsReturned",
            7L,
            "SlowQueries",
            1L,
            "Write_num_ops",
            1L,
            "EntriesWritten",
            50L,
            "RefusedNoIndex",
            1L,
            "IndexRegionsBuilding",
            1L,
            "UnindexedBytes",
            1L);
    Await.until(
        "JMX shows the last change",
        () -> published().getOrDefault("IndexRegionsBuilding", 0L) > 0);
    Map<String, Long> shown = published();
    atLeast.forEach((name, least) ->
        assertThat(shown.get(name)).as("%s in %s", name, shown).isGreaterThanOrEqualTo(least));
    assertThat(shown)
        .containsKeys(
            "Query_99th_percentile",
            "RowsScanned",
            "RowsBuilt",
            "UnsureRows",
            "IndexRegions",
            "RefusedBusy",
            "ScansAccelerated");
  }

  private static Map<String, Long> published() throws Exception {

    MBeanServer jmx = ManagementFactory.getPlatformMBeanServer();
    Map<String, Long> values = new TreeMap<>();
    for (ObjectName bean :
        jmx.queryNames(
            new ObjectName(
                "Hadoop:service=HBase,name=RegionServer,sub=Coprocessor.Region.CP_"
                    + Catalog.COPROCESSOR
                    + "*"),
            null)) {
      for (var attribute : jmx.getMBeanInfo(bean).getAttributes()) {
        if (jmx.getAttribute(bean, attribute.getName()) instanceof Number number) {
          values.merge(attribute.getName(), number.longValue(), Math::max);
        }
      }
    }
    return values;
  }
}
