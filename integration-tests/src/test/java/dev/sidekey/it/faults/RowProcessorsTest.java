package dev.sidekey.it.faults;

import static dev.sidekey.it.faults.Expectation.finds;
import static dev.sidekey.it.faults.Fixtures.BY_C;
import static dev.sidekey.it.faults.Fixtures.C;
import static dev.sidekey.it.faults.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import dev.sidekey.catalog.Setting;
import dev.sidekey.it.Await;
import dev.sidekey.it.Cluster;
import dev.sidekey.it.ClusterTest;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.regionserver.BaseRowProcessor;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.wal.WALEdit;
import org.junit.jupiter.api.Test;

/** Row processors write without any mutation hook. Builds are paused, so that a rebuild shows. */
@ClusterTest
record RowProcessorsTest(Cluster cluster) {
  @Test
  void loggedWritesAreIndexedWithoutARebuild() throws Exception {
    Subject table = createTable();

    process(table, true, put("a", C, "B", 200), put("c", C, "B", 200));

    assertThat(table.isBuilt()).isTrue();
    table.expectNow(finds(C.eq("A"), "b"), finds(C.eq("B"), "a", "c"));
    Await.until("the rows are indexed", () -> table.states().getFirst().unsureRows() == 0);
    table.expectAlways(finds(C.eq("A"), "b"), finds(C.eq("B"), "a", "c"));
  }

  @Test
  void unloggedWritesCauseARebuild() throws Exception {
    Subject table = createTable();

    process(table, false);
    assertThat(table.isBuilt()).as("built after a processor that wrote nothing").isTrue();
    process(table, false, put("a", C, "B", 200));

    table.expectNow(finds(C.eq("A"), "b"), finds(C.eq("B"), "a"));
    table.alter(settings -> settings.removeValue(Setting.BUILD_PAUSED.key()));
    table.expectAlways(finds(C.eq("A"), "b"), finds(C.eq("B"), "a"));
  }

  private Subject createTable() throws Exception {
    Subject table =
        Subject.create(
            cluster, settings -> settings.setValue(Setting.BUILD_PAUSED.key(), "true"), BY_C);
    table.write(put("a", C, "A", 100), put("b", C, "A", 100));
    return table;
  }

  private static void process(Subject table, boolean isLogged, Put... puts) throws IOException {
    table.regionOf("a").processRowsWithLocks(new PutProcessor(isLogged, List.of(puts)));
  }

  private static final class PutProcessor extends BaseRowProcessor<Message, Message> {
    private final boolean isLogged;
    private final List<Put> puts;

    PutProcessor(boolean isLogged, List<Put> puts) {
      this.isLogged = isLogged;
      this.puts = puts;
    }

    @Override
    public void process(long now, HRegion region, List<Mutation> mutations, WALEdit edit) {
      mutations.addAll(puts);
      if (isLogged) {
        puts.forEach(put -> edit.add(put.getFamilyCellMap()));
      }
    }

    @Override
    public Collection<byte[]> getRowsToLock() {
      return puts.stream().map(Put::getRow).toList();
    }

    @Override
    public boolean readOnly() {
      return false;
    }

    @Override
    public Message getResult() {
      throw new UnsupportedOperationException();
    }

    @Override
    public Message getRequestData() {
      throw new UnsupportedOperationException();
    }

    @Override
    public void initialize(Message request) {
      throw new UnsupportedOperationException();
    }
  }
}
