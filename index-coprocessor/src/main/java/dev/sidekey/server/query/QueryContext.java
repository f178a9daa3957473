package dev.sidekey.server.query;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Setting;
import dev.sidekey.catalog.Settings;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.server.call.Assignment;
import dev.sidekey.server.call.Call;
import dev.sidekey.server.entry.IndexFormat;
import dev.sidekey.server.hbase.HostRegion;
import dev.sidekey.server.plan.Access;
import dev.sidekey.server.plan.Planner;
import dev.sidekey.server.plan.Suggestion;
import dev.sidekey.server.region.Definitions;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.server.region.LiveIndex;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.Messages;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * What the regions of one call share: the question, its options, the caller's rights, and the cost.
 */
final class QueryContext {
  /** About what an entry takes before it is packed. */
  private static final int ENTRY_BYTES = 32;

  final Call call;
  final Settings settings;
  final Question question;
  final LongAdder entriesRead = new LongAdder();
  final LongAdder rowsFetched = new LongAdder();
  final LongAdder rowsScanned = new LongAdder();

  final LongAdder rowsReturned = new LongAdder();
  final LongAdder rowBytesRead = new LongAdder();
  private volatile @Nullable Access lastPlan;
  private final HostRegion host;
  private final Scan template;

  private final Map<List<Long>, Optional<Access.Choice>> optionsByIds = new ConcurrentHashMap<>();

  /** Call it on the RPC handler's thread, which knows the caller. */
  QueryContext(Call call, Calls.Query query, HostRegion host) throws IOException {
    this.call = call;
    this.host = host;
    this.question = new Question(query, host);
    this.settings = host.settings();
    this.template = question.template();
    host.authorizeRead(template);
  }

  /**
   * Whether permissions or labels may hide cells from the caller. Every row is then read through
   * their filter, on the handler's thread, and nothing is told that depends on other rows.
   */
  boolean isRestricted() {
    return template.hasFilter();
  }

  /** A filter holds state, so each use gets its own. */
  Scan template(HostRegion region) throws IOException {
    if (!isRestricted()) {
      return template;
    }
    Scan own = question.template();
    region.authorizeRead(own);
    return own;
  }

  /** The ways to serve the condition in a region; null to scan. Refuses what may not be scanned. */
  Access.@Nullable Choice options(IndexedRegion region) throws IOException {
    List<Definitions.Defined> indexes = region.definitions().indexes();
    String forced = question.message.getForcedIndex();
    Access.Choice found =
        optionsByIds
            .computeIfAbsent(
                region.definitions().ids(), ids -> Optional.ofNullable(plan(indexes, forced)))
            .orElse(null);
    boolean mayScan =
        forced.isEmpty() && (question.message.getAllowScan() || question.scope.isNarrow());
    if (found != null || mayScan) {
      return found;
    }
    checkAllKept(region, forced);
    if (!forced.isEmpty()) {
      throw indexes.stream().noneMatch(index -> index.format().index().name().equals(forced))
          ? Catalog.noSuchIndex(region.host().table(), forced)
          : new RefusedException(
              RefusedException.Reason.NO_INDEX,
              "Index "
                  + forced
                  + " cannot serve this condition, which must compare the index's first column and imply any condition that the index has");
    }
    throw Suggestion.refusal(host.info().getTable(), question.condition, question.order);
  }

  /**
   * An index that a mistake in the descriptor keeps from working may be the one that would serve.
   */
  private static void checkAllKept(IndexedRegion region, String forced) throws RefusedException {
    TableDescriptor table = region.host().table();
    for (String name : Catalog.indexNames(table)) {
      if ((forced.isEmpty() || forced.equals(name))
          && region.definitions().indexes().stream()
              .noneMatch(index -> index.format().index().name().equals(name))) {
        throw new RefusedException(
            RefusedException.Reason.NO_INDEX,
            "No index of %s serves this condition, and index %s is broken. To see why: sidekey index list %s"
                .formatted(table.getTableName(), name, table.getTableName()));
      }
    }
  }

  /**
   * Whether the caller sees each of the condition's columns as the index does, or else not at all.
   */
  boolean seesIndexedValues() {
    return !isRestricted()
        || (!question.matchesMissingCells()
            && question
                .condition
                .columns()
                .allMatch(column ->
                    column.isKey()
                        || host.table().getColumnFamily(column.familyBytes()).getMaxVersions()
                            == 1));
  }

  /** Counts a region's unindexed rows against the cap, and refuses the query past it. */
  void admitUnindexed(IndexedRegion region, LiveIndex index) throws IOException {
    long cap = region.host().settings().get(Setting.UNINDEXED_MAX_BYTES);
    if (question.message.getAllowScan() || unindexedBytes(index.definition().id()) <= cap) {
      return;
    }
    List<LiveIndex> regions = inEachRegion(index.definition().id()).values().stream().toList();
    throw new RefusedException(
        RefusedException.Reason.BUILDING,
        "Index "
            + index.name()
            + " of "
            + host.info().getTable()
            + " is still building: on "
            + host.server()
            + ", "
            + regions.stream().filter(LiveIndex::isBuilt).count()
            + " of "
            + regions.size()
            + " regions are done. The rest is more than "
            + Setting.UNINDEXED_MAX_BYTES.key()
            + " ("
            + cap
            + ") lets a query scan; try again later, or allow a scan");
  }

  /** A region that is not done counts whole: nothing tells how much lies above its watermark. */
  private long unindexedBytes(long indexId) throws IOException {
    long bytes = 0;
    for (Map.Entry<IndexedRegion, LiveIndex> region : inEachRegion(indexId).entrySet()) {
      bytes += region.getValue().isBuilt() ? 0 : region.getKey().dataBytes();
    }
    return bytes;
  }

  private Map<IndexedRegion, LiveIndex> inEachRegion(long indexId) throws IOException {
    Map<IndexedRegion, LiveIndex> found = new HashMap<>();
    for (Assignment assignment : call.assignments()) {
      LiveIndex index = assignment.region().state().index(indexId);
      if (index != null) {
        found.put(assignment.region(), index);
      }
    }
    return found;
  }

  /** What the call is charged to quotas. It must not count hidden matches. */
  long bytesRead() {
    return rowBytesRead.sum() + (isRestricted() ? 0 : ENTRY_BYTES * entriesRead.sum());
  }

  void notePlan(Access plan) {
    lastPlan = plan;
  }

  /** The plan of the region that last used an index. */
  String lastPlan() {
    return Objects.toString(lastPlan, "scan");
  }

  Calls.Response finish(Calls.Response.Builder response) throws IOException {
    // Marks and totals cover rows that a reader of some columns cannot see.
    if (question.message.getExplain() && !isRestricted() && host.mayReadEverything()) {
      response.setCost(
          Calls.Cost.newBuilder()
              .setEntriesRead(entriesRead.sum())
              .setRowsFetched(rowsFetched.sum())
              .setRowsScanned(rowsScanned.sum()));
    }
    if (question.scope.isNarrow()) {
      question
          .scope
          .toAsk()
          .complement()
          .list()
          .forEach(keys -> response.addRuledOut(Messages.of(keys)));
    }
    return response.setKeyLayout(question.layout.name()).build();
  }

  private Access.@Nullable Choice plan(List<Definitions.Defined> indexes, String forced) {
    if (forced.isEmpty() && question.scope.rows().areSingleValues()) {
      return null;
    }
    Map<Integer, IndexFormat> usable = new LinkedHashMap<>();
    for (int place = 0; place < indexes.size(); place++) {
      IndexFormat format = indexes.get(place).format();
      if (forced.isEmpty() || format.index().name().equals(forced)) {
        usable.put(place, format);
      }
    }
    return usable.isEmpty() && !forced.isEmpty()
        ? null
        : new Planner(usable, false).options(question.condition);
  }
}
