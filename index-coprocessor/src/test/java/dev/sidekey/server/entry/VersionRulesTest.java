package dev.sidekey.server.entry;

import static dev.sidekey.server.entry.Versions.NEVER;
import static dev.sidekey.server.entry.Versions.expiring;
import static dev.sidekey.server.entry.Versions.marker;
import static dev.sidekey.server.entry.Versions.put;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class VersionRulesTest {
  private static final long NOW = 1000;
  private static final VersionRules ONE_VERSION = new VersionRules(1, NEVER, false);
  private static final VersionRules THREE_VERSIONS = new VersionRules(3, NEVER, false);

  @Test
  void theGreatestTimestampWinsAndThenTheLaterWrite() {
    assertThat(seen(ONE_VERSION, put("A", 20, 1), put("B", 10, 2))).isEqualTo("A");
    assertThat(seen(ONE_VERSION, put("A", 5, 1), put("B", 5, 2))).isEqualTo("B");
  }

  @Test
  void aDeleteAndALaterInsertAreSure() {
    assertThat(seen(ONE_VERSION, put("A", 1, 1), marker(KeyValue.Type.DeleteFamily, 2, 2)))
        .isEqualTo("nothing");
    assertThat(
            seen(
                ONE_VERSION,
                put("A", 1, 1),
                marker(KeyValue.Type.DeleteFamily, 2, 2),
                put("B", 3, 3)))
        .isEqualTo("B");
  }

  @Test
  void aPutThatArrivesHiddenIsUnsureUntilItIsDeletedAgain() {
    assertThat(seen(ONE_VERSION, marker(KeyValue.Type.DeleteColumn, 9, 1), put("A", 9, 2)))
        .isEqualTo("nothing, unsure");
    assertThat(
            seen(
                ONE_VERSION,
                marker(KeyValue.Type.DeleteColumn, 9, 1),
                put("A", 9, 2),
                marker(KeyValue.Type.DeleteColumn, 9, 3)))
        .isEqualTo("nothing");
  }

  @Test
  void anUncoveredVersionIsSureOnlyIfTheFamilyKeepsIt() {
    Version[] versions = {put("A", 1, 1), put("B", 2, 2), marker(KeyValue.Type.Delete, 2, 3)};

    assertThat(seen(THREE_VERSIONS, versions)).isEqualTo("A");
    assertThat(seen(ONE_VERSION, versions)).isEqualTo("A, unsure");
  }

  @Test
  void anOwnTtlIsUnsureOnlyAboveAVersionThatOutlivesIt() {
    assertThat(seen(ONE_VERSION, expiring("A", 1, 1500), expiring("B", 2, 2000)))
        .isEqualTo("B until 2000");
    assertThat(seen(THREE_VERSIONS, put("A", 1, 1), expiring("B", 2, 2000)))
        .isEqualTo("B until 2000, unsure");
    assertThat(seen(THREE_VERSIONS, put("A", 1, 1), expiring("B", 2, NOW - 1))).isEqualTo("A");
  }

  @Test
  void aFamilysTtlCountsFromTheTimestamp() {
    VersionRules rules = new VersionRules(1, 100, false);

    assertThat(seen(rules, put("A", NOW - 100, 1))).isEqualTo("A until 1000");
    assertThat(seen(rules, put("A", NOW - 101, 1))).isEqualTo("nothing");
  }

  @Test
  void aPutUnderAnExpiredOneOfItsTimestampIsUnsure() {
    assertThat(seen(THREE_VERSIONS, put("A", 5, 1), expiring("B", 5, NOW - 1)))
        .isEqualTo("A, unsure");
  }

  @Test
  void whatOutlivesTheVisibleVersionShowsOnlyAfterIt() {
    assertThat(
            describeAlternatives(
                THREE_VERSIONS, put("A", 1, 1), expiring("B", 2, 1500), expiring("C", 3, 2000)))
        .containsExactly("nothing from 2001", "A from 2001");
  }

  @Test
  void aPutThatArrivedHiddenMayShowAtAnyTimeAndADeletedOneNever() {
    assertThat(
            describeAlternatives(
                ONE_VERSION,
                put("A", 1, 1),
                marker(KeyValue.Type.DeleteFamily, 9, 2),
                put("B", 5, 3)))
        .containsExactly("nothing from 0", "B from 0");
  }

  private static List<String> describeAlternatives(VersionRules rules, Version... versions) {
    return rules.visible(new ArrayList<>(List.of(versions)), NOW).alternatives().stream()
        .map(state ->
            (state.cell() == null ? "nothing" : Bytes.toString(CellUtil.cloneValue(state.cell())))
                + " from "
                + state.from())
        .toList();
  }

  private static String seen(VersionRules rules, Version... versions) {
    Visible visible = rules.visible(new ArrayList<>(List.of(versions)), NOW);
    return (visible.cell() == null
            ? "nothing"
            : Bytes.toString(CellUtil.cloneValue(visible.cell())))
        + (visible.until() == NEVER ? "" : " until " + visible.until())
        + (visible.sure() ? "" : ", unsure");
  }
}
