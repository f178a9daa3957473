package dev.sidekey.server.query;

import dev.sidekey.schema.Condition;
import dev.sidekey.schema.RowValues;
import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.entry.IndexFormat;
import dev.sidekey.server.hbase.RowFetcher;
import dev.sidekey.server.plan.Access;
import dev.sidekey.server.plan.Lookup;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.Cell;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a plan's candidates match: from their entries where it can, or else from their
 * rows.
 */
final class Matcher implements Closeable {
  private final QueryContext context;
  private final RegionView view;
  private final @Nullable IndexFormat format;
  private final List<Condition> onEntries = new ArrayList<>();

  private final boolean entriesAnswer;
  private @Nullable RowFetcher fetcher;
  private long bytesRead;
  private boolean sawLastRow;

  /** A matching row. Its cells are valid until the next is read. */
  record Match(byte[] row, RowValues values, List<Cell> cells) {}

  Matcher(QueryContext context, RegionView view, Access access) {
    Question question = context.question;
    IndexFormat only = access instanceof Lookup lookup ? lookup.format() : null;
    Set<Condition> settled = access.settled();
    boolean decided = !context.isRestricted();
    for (Condition conjunct : question.condition.conjuncts()) {
      if (settled.contains(conjunct)) {
        continue;
      }
      if (only != null && conjunct.columns().allMatch(only::tells)) {
        onEntries.add(conjunct);
      } else {
        decided = false;
      }
    }
    this.context = context;
    this.view = view;
    this.format = only;

    this.entriesAnswer =
        decided
            && (only == null
                ? !question.returnsCells() && !question.needsValues()
                : question.isReturnedBy(only));
  }

  /** Whether exact entries need no row. */
  boolean isIndexOnly() {
    return entriesAnswer;
  }

  /** Whether every exact entry is a match, so that counting them is enough. */
  boolean acceptsAllExact() {
    return entriesAnswer && onEntries.isEmpty();
  }

  /** False if the entry itself shows that its row does not match. */
  boolean mayMatch(Entry entry) {
    if (format == null || onEntries.isEmpty() || !entry.isExact()) {
      return true;
    }
    RowValues values = valuesOf(format, entry);
    return onEntries.stream().allMatch(conjunct -> conjunct.test(values));
  }

  @Nullable Match match(Entry entry) throws IOException {
    if (!mayMatch(entry)) {
      return null;
    }
    if (!entriesAnswer || !entry.isExact()) {
      return fetch(entry.row());
    }
    if (format == null) {
      return new Match(entry.row(), column -> null, List.of());
    }
    return new Match(
        entry.row(),
        valuesOf(format, entry),
        context.question.returnsCells() ? format.coveredCells(entry) : List.of());
  }

  RowValues valuesOf(IndexFormat source, Entry entry) {
    return context.question.withKey(entry.row(), source.valuesOf(entry));
  }

  /** Reads a row, and checks it against the whole condition. */
  @Nullable Match fetch(byte[] row) throws IOException {
    if (fetcher == null) {
      fetcher = view.snapshot().fetcher(context.template(view.region.host()));
    }
    context.rowsFetched.increment();
    long charged = bytesRead;
    Match match = check(row, fetcher.fetch(row));
    if (match == null && context.isRestricted()) {
      // It may have been proposed for a hidden cell, which the caller's quota must not tell.
      bytesRead = charged;
    }
    return match;
  }

  @Nullable Match check(byte[] row, List<Cell> cells) {

    RowValues values = context.question.withKey(row, RowValues.ofCells(cells));
    sawLastRow = !cells.isEmpty();
    boolean matches = sawLastRow && context.question.condition.test(values);
    for (Cell cell : cells) {
      bytesRead += cell.getSerializedSize();
    }
    return matches ? new Match(row, values, cells) : null;
  }

  /** Whether the row that was read last had a cell that the caller may see. */
  boolean sawLastRow() {
    return sawLastRow;
  }

  @Override
  public void close() throws IOException {
    context.rowBytesRead.add(bytesRead);
    if (fetcher != null) {
      fetcher.close();
    }
  }
}
