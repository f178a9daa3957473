package dev.sidekey.client.table;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.schema.RefusedException;
import java.util.List;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.PageFilter;
import org.apache.hadoop.hbase.filter.PrefixFilter;
import org.apache.hadoop.hbase.filter.SkipFilter;
import org.apache.hadoop.hbase.filter.WhileMatchFilter;
import org.junit.jupiter.api.Test;

class RefusalsTest {
  @Test
  void aFilterOnTheKeyIsFoundAtAnyDepth() {
    Filter nested =
        new FilterList(new KeyOnlyFilter(), new SkipFilter(new PrefixFilter(new byte[] {1})));

    assertRefused(new Scan().setFilter(nested), "setStartStopRowForPrefixScan");
    assertThatThrownBy(() -> Refusals.checkForOneRow(new WhileMatchFilter(nested)))
        .hasMessageStartingWith("PrefixFilter cannot be used");
  }

  @Test
  void filtersThatEndAScanServeOnlySingleRows() {
    for (Filter filter : List.of(new PageFilter(1), new WhileMatchFilter(new KeyOnlyFilter()))) {
      assertRefused(new Scan().setFilter(filter), "setLimit");
      assertThatCode(() -> Refusals.checkForOneRow(filter)).doesNotThrowAnyException();
    }
  }

  @Test
  void unknownFiltersAndPartsOfRowsAreRefused() {
    assertRefused(new Scan().setFilter(new KeyOnlyFilter() {}), "may depend on the row key");
    assertRefused(new Scan().setBatch(1), "merged whole");
    assertRefused(new Scan().setAllowPartialResults(true), "merged whole");
  }

  private static void assertRefused(Scan scan, String reason) {
    assertThatThrownBy(() -> Refusals.check(scan))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(reason);
  }
}
