package dev.sidekey.client.rpc;

import dev.sidekey.wire.Calls;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What an operation's calls have cost so far, and the plans that the regions reported. */
public final class Tally {
  private final Set<String> plans = new LinkedHashSet<>();
  private long calls;
  private long entriesRead;
  private long rowsFetched;
  private long rowsScanned;

  void add(Calls.Response response) {
    calls++;
    entriesRead += response.getCost().getEntriesRead();
    rowsFetched += response.getCost().getRowsFetched();
    rowsScanned += response.getCost().getRowsScanned();
    for (Calls.Part part : response.getPartsList()) {
      if (!part.getPlan().isEmpty()) {
        plans.add(part.getPlan());
      }
    }
  }

  public List<String> plans() {
    return List.copyOf(plans);
  }

  public long calls() {
    return calls;
  }

  public long entriesRead() {
    return entriesRead;
  }

  public long rowsFetched() {
    return rowsFetched;
  }

  public long rowsScanned() {
    return rowsScanned;
  }
}
