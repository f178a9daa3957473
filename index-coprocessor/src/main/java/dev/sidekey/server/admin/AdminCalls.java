package dev.sidekey.server.admin;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.server.call.Call;
import dev.sidekey.server.entry.Entry;
import dev.sidekey.server.hbase.HostRegion;
import dev.sidekey.server.region.IndexedRegion;
import dev.sidekey.server.region.LiveIndex;
import dev.sidekey.server.region.RegionState;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.Messages;
import java.io.IOException;

/** Answers the calls that are not queries. {@code host} is the region that took the call. */
public record AdminCalls(Call call, HostRegion host) {
  /** For administrators, and for anyone who could read it all anyway. */
  public Calls.Response.Builder status(Calls.Status request) throws IOException {
    boolean readsEverything = host.mayReadEverything();
    if (!readsEverything) {
      host.authorizeAdmin();
    }
    return call.serve(
        true,
        assignment -> {
          Calls.RegionReport.Builder report = report(assignment.region(), readsEverything);
          if (request.getCountRows() && readsEverything) {
            RowCount count = RowCount.of(call, assignment.region());
            report.setRows(count.rows()).setRowsEstimated(count.estimated());
          }
          return assignment.part().setRegion(report);
        });
  }

  public Calls.Response.Builder verify(Calls.Verify request) throws IOException {
    host.authorizeAdmin();
    boolean readsEverything = host.mayReadEverything();

    return call.serve(
        true,
        assignment -> {
          RegionState state = assignment.region().state();
          state.checkKnownFormat();
          LiveIndex index = index(state, request.getIndexId());
          if (!state.holdsEntries()) {
            return assignment.part();
          }
          byte[] start = resume(request, assignment.keys());
          Verifier verifier = new Verifier(call, assignment, index, readsEverything);
          return assignment
              .part()
              .setFindings(
                  readsEverything
                      ? verifier.verify(start)
                      : withoutData(verifier.verify(Seal.open(start))));
        });
  }

  public Calls.Response.Builder rebuild(Calls.Rebuild request) throws IOException {
    host.authorizeAdmin();
    return call.serve(
        false,
        assignment -> {
          assignment
              .region()
              .rebuild(index(assignment.region().state(), request.getIndexId()).mask());
          return assignment.part();
        });
  }

  public Calls.Response.Builder lease(Calls.Lease request) throws IOException {
    host.authorizeAdmin();
    return call.serve(
        false,
        assignment ->
            assignment
                .part()
                .setLeaseGranted(
                    assignment.region().lease(request.getHolder(), request.getRelease())));
  }

  /** Where an earlier call stopped in these keys; the start, if regions have merged since. */
  private static byte[] resume(Calls.Verify request, ByteRange keys) {
    for (Calls.Verify.Resume resume : request.getResumesList()) {
      if (keys.equals(Messages.range(resume.getRange()).intersect(keys))) {
        return resume.getPosition().toByteArray();
      }
    }
    return Entry.PLAIN;
  }

  private LiveIndex index(RegionState state, long id) throws RefusedException {
    LiveIndex index = state.index(id);
    if (index == null) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "The index is not kept in "
              + host
              + ": it is being created or dropped, or its family cannot be indexed");
    }
    return index;
  }

  private static Calls.RegionReport.Builder report(IndexedRegion region, boolean tellsCounts)
      throws IOException {
    RegionState state = region.state();
    state.checkKnownFormat();
    Calls.RegionReport.Builder report =
        Calls.RegionReport.newBuilder()
            .setEncodedName(region.host().info().getEncodedName())
            .setServer(region.host().server())
            .setDataBytes(region.dataBytes())
            .setIndexBytes(region.indexFamily().bytes());
    for (LiveIndex index : state.indexes()) {
      report.addIndexes(
          Calls.RegionReport.IndexReport.newBuilder()
              .setIndexId(index.definition().id())
              .setBuilt(index.isBuilt() || !state.holdsEntries())
              .setRowsBuilt(tellsCounts ? index.rowsBuilt() : 0)
              .setUnsureRows(
                  tellsCounts && state.holdsEntries()
                      ? region.countRows(index, index.hints().getMarks())
                          + region.countRows(index, index.hints().getRecheckLists())
                      : 0));
    }
    return report;
  }

  /** What an administrator who may not read the table is told: only whether the index is right. */
  private static Calls.Findings withoutData(Calls.Findings findings) throws IOException {
    Calls.Findings.Builder told =
        findings.toBuilder()
            .clearRowsChecked()
            .clearEntriesChecked()
            .removeCounts(Verifier.Kind.UNDECODABLE.name());
    if (findings.hasResume()) {
      told.setResume(Messages.wrap(Seal.close(findings.getResume().toByteArray())));
    }
    return told.build();
  }
}
