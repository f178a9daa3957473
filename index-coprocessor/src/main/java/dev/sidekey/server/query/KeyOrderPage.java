package dev.sidekey.server.query;

import dev.sidekey.server.call.Assignment;
import dev.sidekey.server.entry.Entry;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.RowWriter;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A page of matching rows in key order. The regions share its room. */
final class KeyOrderPage {
  /** The rows of a smaller page must be the server's first, so its regions take turns. */
  private static final int MIN_PARALLEL_ROWS = 10_000;

  private final QueryContext context;
  private final PageRoom room;

  KeyOrderPage(QueryContext context) {
    this.context = context;
    this.room = new PageRoom(context);
  }

  Calls.Response.Builder serve() throws IOException {
    return context.call.serve(
        room.rowsLeft() >= MIN_PARALLEL_ROWS && !context.isRestricted(), this::fill);
  }

  private Calls.Part.@Nullable Builder fill(Assignment assignment) throws IOException {
    // The first range always advances, so that the client has rows to hand out.
    if (room.isFull() && !assignment.equals(context.call.assignments().get(0))) {
      return null;
    }
    RowWriter rows = new RowWriter();
    try (RegionReader reader = RegionReader.open(context, assignment)) {
      byte[] lastRow =
          reader.read(
              Math.max(1, room.rowsLeft()),
              new RegionReader.Sink() {
                @Override
                public boolean accept(Matcher.Match match) throws IOException {
                  room.add(
                      rows, Entry.PLAIN, match.row(), context.question.returned(match.cells()));
                  return !room.isFull();
                }

                @Override
                public boolean mayPause() {
                  return context.call.isSliceOver();
                }
              });
      return reader.part(lastRow).setRows(rows.finish());
    }
  }
}
