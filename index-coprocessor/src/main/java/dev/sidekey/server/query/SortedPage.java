package dev.sidekey.server.query;

import static dev.sidekey.shaded.guava.base.Preconditions.checkArgument;

import dev.sidekey.server.call.Assignment;
import dev.sidekey.server.hbase.Internals;
import dev.sidekey.server.plan.SortOrder;
import dev.sidekey.shaded.guava.io.Closer;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.Messages;
import dev.sidekey.wire.RowWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.NotServingRegionException;

/**
 * A page of matching rows in the query's order, merged over the call's regions. They first agree on
 * a shortlist from their entries, so that only rows which make the page are fetched.
 */
final class SortedPage {
  private static final int MAX_SHORTLIST = 10_000;
  private static final int FIRST_BATCH_ROWS = 64;

  private final QueryContext context;
  private final SortOrder order;
  private final PageRoom room;
  private final RowWriter rows = new RowWriter();
  private final List<RegionReader> readers = new ArrayList<>();
  private byte[] after;
  private int batchRows = FIRST_BATCH_ROWS;

  SortedPage(QueryContext context) {
    this.context = context;
    this.order = new SortOrder(context.question.order);
    this.room = new PageRoom(context);
    this.after = context.question.message.getRows().getAfter().toByteArray();
    checkArgument(after.length == 0 || order.isKey(after), "The page token is damaged");
  }

  Calls.Response.Builder serve() throws IOException {
    try (Closer closer = Closer.create()) {
      boolean finished = fill(closer);
      Calls.Response.Builder response = context.call.response().setOrderedRows(rows.finish());
      for (RegionReader reader : readers) {
        response.addParts(reader.part(null));
      }
      return finished ? response : response.setOrderedResume(Messages.wrap(after));
    } catch (NotServingRegionException moved) {
      context.call.noteRegionMoved();
      return context.call.response();
    }
  }

  /** Says whether the regions have no more rows. */
  private boolean fill(Closer closer) throws IOException {
    int capacity = Math.min(room.rowsLeft(), MAX_SHORTLIST);
    Shortlist shortlist = new Shortlist(after, capacity);
    for (Assignment assignment : context.call.assignments()) {
      if (readers.isEmpty() || !context.call.isSliceOver()) {
        RegionReader reader = closer.register(RegionReader.open(context, assignment));
        readers.add(reader);
        new Offerer(reader, order, shortlist).offerAll();
      }
    }
    while (addRows(shortlist.inOrder())) {
      if (!shortlist.isFull()) {
        return true;
      }
      if (room.isFull() || context.call.isSliceOver()) {
        return false;
      }
      // Some candidates did not match after all.
      capacity = Math.min(2 * capacity, MAX_SHORTLIST);
      shortlist = new Shortlist(after, capacity);
      for (RegionReader reader : readers) {
        new Offerer(reader, order, shortlist).offerAll();
      }
    }
    return false;
  }

  /** Says whether the page had room to deal with them all. */
  private boolean addRows(List<Shortlist.Candidate> candidates) throws IOException {
    int done = 0;
    while (done < candidates.size() && !room.isFull()) {
      int size =
          Math.min(candidates.size() - done, Math.min(batchRows, Math.max(room.rowsLeft(), done)));
      done += addBatch(candidates.subList(done, done + size));
    }
    return done == candidates.size();
  }

  /** Fetches in key order and writes in the query's. Returns how many candidates it dealt with. */
  private int addBatch(List<Shortlist.Candidate> batch) throws IOException {
    List<Shortlist.Candidate> byRow = new ArrayList<>(batch);
    byRow.sort((a, b) -> Arrays.compareUnsigned(a.entry().row(), b.entry().row()));
    IdentityHashMap<Shortlist.Candidate, List<Cell>> found = new IdentityHashMap<>();
    long bytes = 0;
    for (int i = 0; i < byRow.size(); i++) {
      Shortlist.Candidate candidate = byRow.get(i);

      candidate.reader().beat();
      Matcher.Match match = candidate.reader().matcher.match(candidate.entry());
      if (match != null) {
        List<Cell> cells = context.question.returned(match.cells());
        bytes += PageRoom.sizeOf(match.row(), cells);
        found.put(candidate, Internals.copies(cells));
      }
      if (bytes > 2 * room.bytesLeft() && i + 1 < byRow.size()) {
        // The rows are larger than expected, and holding them all could exhaust the heap.
        batchRows = Math.max(1, i / 2);
        return 0;
      }
    }
    int done = 0;
    for (; done < batch.size() && !room.isFull(); done++) {
      Shortlist.Candidate candidate = batch.get(done);
      List<Cell> cells = found.get(candidate);
      if (cells != null) {
        room.add(rows, candidate.sortKey(), candidate.entry().row(), cells);
      }
      after = candidate.sortKey();
    }
    batchRows =
        (int)
            Math.max(
                1,
                Math.min(MAX_SHORTLIST, room.bytesLeft() * batch.size() / Math.max(1, bytes) + 1));
    return done;
  }
}
