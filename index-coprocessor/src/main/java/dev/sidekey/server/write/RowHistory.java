package dev.sidekey.server.write;

import static java.util.Objects.requireNonNull;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.server.entry.HistoryCutoff;
import dev.sidekey.server.entry.Version;
import dev.sidekey.server.entry.VersionRules;
import dev.sidekey.server.entry.Visible;
import dev.sidekey.server.hbase.CellSource;
import dev.sidekey.server.hbase.Internals;
import dev.sidekey.server.hbase.StoreCursor;
import dev.sidekey.server.region.Definitions;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Reads what is physically stored for the tracked cells of rows, which must come in key order. */
public final class RowHistory implements Closeable {
  private final Definitions definitions;
  private final Function<byte[], CellSource> sources;
  private final @Nullable StoreCursor[] cursors;

  /** A row's tracked cells by number, as they are and as they will be. Unread ones are nothing. */
  public record Row(List<Visible> before, List<Visible> after) {}

  /** {@code sources} gives the cells of a family. */
  public RowHistory(Definitions definitions, Function<byte[], CellSource> sources) {
    this.definitions = definitions;
    this.sources = sources;
    this.cursors = new StoreCursor[definitions.families().size()];
  }

  /** The cells that the indexes in {@code mask} read. They are valid until the next call. */
  public List<Visible> read(byte[] row, long mask, long now) throws IOException {
    return read(row, new RowChange(mask), HistoryCutoff.Before.UNKNOWN, now).before;
  }

  Row read(byte[] row, RowChange change, HistoryCutoff.Before known, long now) throws IOException {
    List<Visible> before =
        new ArrayList<>(Collections.nCopies(definitions.cellCount(), Visible.NOTHING));
    List<Visible> after = new ArrayList<>(before);
    for (int place = 0; place < cursors.length; place++) {
      Definitions.TrackedFamily family = definitions.families().get(place);
      if ((family.readers() & change.touched) == 0) {
        continue;
      }
      StoreCursor cursor = cursor(place);
      cursor.release();
      cursor.focus(row, false);
      List<Version> familyMarkers = familyMarkers(cursor, row, family.rules());

      for (Definitions.TrackedCell tracked : family.cells()) {
        if ((tracked.readers() & change.touched) != 0) {
          List<Version> pending = change.pending(tracked);
          VersionRules rules = family.rules();
          List<Version> versions = new ArrayList<>(familyMarkers);
          HistoryCutoff cutoff = new HistoryCutoff(rules, familyMarkers, pending, known, now);
          byte[] qualifier = tracked.qualifier();
          Cell first = cursor.peek();
          if (first != null && CellUtil.matchingRows(first, row)) {
            cursor.skipTo(row, qualifier);
          }
          boolean isCut = addStored(cursor, row, qualifier, versions, cutoff::isLastNeeded);
          Visible old = versions.isEmpty() ? Visible.NOTHING : rules.visible(versions, now);
          Visible next = versions.addAll(pending) ? rules.visible(versions, now) : old;
          if (cutoff.hasGivenUp()) {
            next = next.withUnknownAlternatives();
          } else if (isCut && !next.sure()) {
            int maxSize = versions.size() + HistoryCutoff.MAX_HIDDEN_VERSIONS;
            cursor.next();
            next =
                addStored(cursor, row, qualifier, versions, version -> versions.size() > maxSize)
                    ? next.withUnknownAlternatives()
                    : rules.visible(versions, now);
          }
          before.set(tracked.number(), old);
          after.set(tracked.number(), next);
        }
      }
    }
    return new Row(before, after);
  }

  /**
   * The keys of the first rows in {@code keys} with any stored cell in the families that are read.
   */
  public List<byte[]> firstRows(ByteRange keys, long mask, int count) throws IOException {
    NavigableSet<byte[]> rows = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    for (Definitions.TrackedFamily family : definitions.families()) {
      if ((family.readers() & mask) != 0) {
        try (StoreCursor cursor = sources.apply(family.name()).all()) {
          rows.addAll(cursor.firstRows(keys, count));
        }
      }
    }
    return rows.stream().limit(count).toList();
  }

  /** The row's family markers, down to the first that hides all that older ones do. */
  private static List<Version> familyMarkers(StoreCursor cursor, byte[] row, VersionRules rules)
      throws IOException {
    List<Version> markers = new ArrayList<>(0);
    for (Cell cell = cursor.peek();
        isIn(cell, row, HConstants.EMPTY_BYTE_ARRAY);
        cell = cursor.peek()) {
      if (Version.isFamilyMarker(requireNonNull(cell))) {
        markers.add(stored(cell));
      }
      if (cell.getType() == Cell.Type.DeleteFamily && !rules.labelled()) {
        break;
      }
      cursor.next();
    }
    return markers;
  }

  /**
   * Adds the column's versions from the cursor on. Returns true if it stopped on the one for which
   * {@code isLast} holds, and false at the column's end.
   */
  private static boolean addStored(
      StoreCursor cursor,
      byte[] row,
      byte[] qualifier,
      List<Version> versions,
      Predicate<Version> isLast)
      throws IOException {
    for (Cell cell = cursor.peek(); isIn(cell, row, qualifier); cell = cursor.peek()) {
      Version version = stored(requireNonNull(cell));
      versions.add(version);
      if (isLast.test(version)) {
        return true;
      }
      cursor.next();
    }
    return false;
  }

  private static boolean isIn(@Nullable Cell cell, byte[] row, byte[] qualifier) {
    return cell != null
        && CellUtil.matchingQualifier(cell, qualifier)
        && CellUtil.matchingRows(cell, row);
  }

  private static Version stored(Cell cell) {
    return new Version(cell, Internals.sequenceId(cell), Internals.cellExpiry(cell));
  }

  private StoreCursor cursor(int place) throws IOException {
    StoreCursor cursor = cursors[place];
    if (cursor == null) {
      cursor = sources.apply(definitions.families().get(place).name()).all();
      cursors[place] = cursor;
    }
    return cursor;
  }

  @Override
  public void close() {
    Stream.of(cursors).filter(Objects::nonNull).forEach(StoreCursor::close);
  }
}
