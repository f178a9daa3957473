package dev.sidekey.server.entry;

import static dev.sidekey.server.entry.Versions.NEVER;
import static dev.sidekey.server.entry.Versions.marker;
import static dev.sidekey.server.entry.Versions.put;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.KeyValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryCutoffTest {
  private static final long NOW = 1000;
  private static final VersionRules RULES = new VersionRules(1, NEVER, false);
  private static final List<KeyValue.Type> MARKER_TYPES =
      List.of(
          KeyValue.Type.DeleteFamily,
          KeyValue.Type.DeleteColumn,
          KeyValue.Type.Delete,
          KeyValue.Type.DeleteFamilyVersion);

  /**
   * With {@code delay} 0, each put has the timestamp of the marker before it and arrives hidden.
   */
  @ParameterizedTest
  @CsvSource({"DeleteFamily, 1", "DeleteColumn, 1", "DeleteFamily, 0", "DeleteColumn, 0"})
  void aRowThatIsPutAndDeletedForEverNeedsOnlyItsLastVersions(KeyValue.Type type, int delay) {
    List<Version> history = new ArrayList<>();
    boolean isSure = true;
    for (int step = 0; step < 400; step++) {
      long timestamp = step / 2 * 2L + (step % 2 == 0 ? delay : 2);
      Version next = step % 2 == 0 ? put("A", timestamp, step) : marker(type, timestamp, step);

      List<Version> needed = readNeeded(RULES, history, next, isSure);

      assertThat(needed).as("step %d", step).hasSizeLessThanOrEqualTo(3);
      history.add(next);
      isSure = RULES.visible(new ArrayList<>(history), NOW).sure();
    }
  }

  @Test
  void aMarkedRowWithManyDeletedVersionsIsReadOnlySoFar() {
    Version overwrite = put("A", 9000, 0);
    Version delete = marker(KeyValue.Type.Delete, 9000, 0);

    assertThat(countNeededOfDeletedVersions(overwrite)).isOne();
    assertThat(countNeededOfDeletedVersions(delete))
        .isEqualTo(HistoryCutoff.MAX_HIDDEN_VERSIONS + 1);
  }

  private static int countNeededOfDeletedVersions(Version pending) {
    var cutoff =
        new HistoryCutoff(RULES, List.of(), List.of(pending), HistoryCutoff.Before.UNNEEDED, NOW);
    int count = 1;
    while (count < 1000 && !cutoff.isLastNeeded(marker(KeyValue.Type.Delete, 1000 - count, 0))) {
      count++;
    }
    return count;
  }

  /** The whole history is the truth. A cut one may only be less sure than that. */
  @Test
  void aCutHistoryShowsWhatTheWholeOneDoes() {
    Random random = new Random(1);
    int cutCount = 0;
    for (int round = 0; round < 30_000; round++) {
      VersionRules rules = new VersionRules(1 + random.nextInt(3), NEVER, false);
      List<Version> history = new ArrayList<>();
      boolean isSure = true;
      for (int step = 0; step < 8; step++) {
        Version next = createRandomVersion(random, step);
        List<Version> needed = readNeeded(rules, history, next, isSure);
        cutCount += needed.size() < history.size() ? 1 : 0;
        assertThat(rules.visible(needed, NOW).cell())
            .isSameAs(rules.visible(new ArrayList<>(history), NOW).cell());

        needed.add(next);
        history.add(next);
        Visible cut = rules.visible(needed, NOW);
        Visible whole = rules.visible(new ArrayList<>(history), NOW);

        assertThat(cut.cell()).as("%s", history).isSameAs(whole.cell());
        assertThat(whole.sure() || !cut.sure()).as("%s in %s", rules, history).isTrue();
        isSure = whole.sure();
      }
    }
    assertThat(cutCount).isGreaterThan(10_000);
  }

  private static Version createRandomVersion(Random random, int sequence) {
    int timestamp = random.nextInt(3) + sequence / 2;
    if (random.nextBoolean()) {
      return marker(MARKER_TYPES.get(random.nextInt(MARKER_TYPES.size())), timestamp, sequence);
    }
    long expiry = random.nextBoolean() ? NEVER : NOW + 1 + random.nextInt(3);
    return new Version(put("v" + sequence, timestamp, sequence).cell(), sequence, expiry);
  }

  /**
   * Reads as the writer does: family markers to the first for the whole family, then the column.
   */
  private static List<Version> readNeeded(
      VersionRules rules, List<Version> history, Version pending, boolean wasSure) {
    List<Version> stored = new ArrayList<>(history);
    stored.sort(Version.NEWEST_FIRST);
    List<Version> needed = new ArrayList<>();
    for (Version version : stored) {
      if (Version.isFamilyMarker(version.cell())) {
        needed.add(version);
        if (!version.hidesOneVersion()) {
          break;
        }
      }
    }
    HistoryCutoff cutoff =
        new HistoryCutoff(
            rules,
            needed,
            List.of(pending),
            wasSure ? HistoryCutoff.Before.SURE : HistoryCutoff.Before.UNKNOWN,
            NOW);
    for (Version version : stored) {
      if (!Version.isFamilyMarker(version.cell())) {
        needed.add(version);
        if (cutoff.isLastNeeded(version)) {
          break;
        }
      }
    }
    return needed;
  }
}
