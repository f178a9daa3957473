package dev.sidekey.client;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;
import dev.sidekey.catalog.Catalog;
import dev.sidekey.catalog.Problems;
import dev.sidekey.client.rpc.Futures;
import dev.sidekey.client.rpc.Servers;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.wire.Calls;
import dev.sidekey.wire.Messages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Asks the servers about a table's indexes, and has them rebuilt. */
record Inspector(Servers servers, TableDescriptor table) {
  private static final int MAX_EXAMPLES = 100;

  List<Catalog.Definition> definitions() {
    return Catalog.indexes(table, LoggerFactory.getLogger(Inspector.class)::warn);
  }

  List<RegionStatus> status(boolean countRows) throws IOException {
    refuse(Problems.ofAttachment(table));
    refuse(Problems.ofLayout(table));
    Map<String, Long> ids = new HashMap<>();
    Catalog.indexes(table, unreadable -> {})
        .forEach(definition -> ids.put(definition.index().name(), definition.id()));
    List<Listed> indexes =
        Catalog.indexNames(table).stream()
            .map(name -> new Listed(name, ids.get(name), Problems.ofIndex(table, name)))
            .toList();
    Map<byte[], RegionStatus> regions = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    gather(
        ByteRanges.ALL,
        Calls.Request.newBuilder().setStatus(Calls.Status.newBuilder().setCountRows(countRows)),
        part ->
            regions.put(part.getCovered().getFrom().toByteArray(), regionStatus(part, indexes)));
    return List.copyOf(regions.values());
  }

  /** An index in the descriptor. One that cannot be read has no id. */
  private record Listed(String name, @Nullable Long id, @Nullable String problem) {}

  private RegionStatus regionStatus(Calls.Part part, List<Listed> indexes) {
    Calls.RegionReport region = part.getRegion();
    List<RegionStatus.IndexState> states = new ArrayList<>();
    for (Listed listed : indexes) {
      Calls.RegionReport.IndexReport report =
          region.getIndexesList().stream()
              .filter(index -> Objects.equals(index.getIndexId(), listed.id))
              .findFirst()
              .orElse(Calls.RegionReport.IndexReport.getDefaultInstance());
      states.add(
          new RegionStatus.IndexState(
              listed.name,
              report.getBuilt(),
              report.getRowsBuilt(),
              report.getUnsureRows(),
              !report.getBuilt() && Catalog.areBuildsPaused(table),
              listed.problem));
    }
    return new RegionStatus(
        region.getEncodedName(),
        Messages.range(part.getCovered()).toString(),
        region.getServer(),
        region.getDataBytes(),
        region.getIndexBytes(),
        region.hasRows() ? region.getRows() : RegionStatus.NOT_COUNTED,
        region.getRowsEstimated(),
        states);
  }

  /** Verifies an index; with {@code repair}, also starts to rebuild it wherever it is wrong. */
  Verification verify(String name, boolean repair) throws IOException {
    checkKept(name);
    refuse(Problems.ofLayout(table));
    long id = Catalog.definition(table, name).id();
    List<Calls.Part> parts = verifiedParts(id);
    Map<Verification.Kind, Long> counts = new EnumMap<>(Verification.Kind.class);
    List<Verification.Finding> examples = new ArrayList<>();
    List<ByteRange> wrong = new ArrayList<>();
    KeyLayout layout = Catalog.layout(table);
    long rows = 0;
    long entries = 0;
    for (Calls.Part part : parts) {
      Calls.Findings findings = part.getFindings();
      rows += findings.getRowsChecked();
      entries += findings.getEntriesChecked();
      findings
          .getCountsMap()
          .forEach(
              (kind, count) -> counts.merge(Verification.Kind.valueOf(kind), count, Long::sum));
      for (Calls.Findings.Finding finding : findings.getExamplesList()) {
        byte[] row = finding.getRow().toByteArray();
        examples.add(
            new Verification.Finding(
                Verification.Kind.valueOf(finding.getKind()),
                layout.accepts(row) ? layout.applicationKey(row) : row));
      }
      if (findings.getCountsMap().keySet().stream()
          .anyMatch(kind -> !kind.equals(Verification.Kind.UNDECODABLE.name()))) {
        wrong.add(Messages.range(part.getCovered()));
      }
    }
    if (repair) {
      gather(
          ByteRanges.of(wrong),
          Calls.Request.newBuilder().setRebuild(Calls.Rebuild.newBuilder().setIndexId(id)),
          part -> {});
    }
    examples.sort(Comparator.comparing(Verification.Finding::kind));
    return new Verification(
        name, rows, entries, counts, examples.stream().limit(MAX_EXAMPLES).toList());
  }

  /** Regions that a call did not finish go on from their own positions, all in the same round. */
  private List<Calls.Part> verifiedParts(long id) throws IOException {
    List<Calls.Part> parts = new ArrayList<>();
    Calls.Verify.Builder verify = Calls.Verify.newBuilder().setIndexId(id);
    ByteRanges unfinished = ByteRanges.ALL;
    while (!unfinished.isEmpty()) {
      int known = parts.size();
      gather(unfinished, Calls.Request.newBuilder().setVerify(verify), parts::add);
      List<Calls.Part> paused =
          parts.stream().skip(known).filter(part -> part.getFindings().hasResume()).toList();
      verify.clearResumes();
      paused.forEach(part ->
          verify.addResumes(
              Calls.Verify.Resume.newBuilder()
                  .setRange(part.getCovered())
                  .setPosition(part.getFindings().getResume())));
      unfinished =
          ByteRanges.of(paused.stream().map(part -> Messages.range(part.getCovered())).toList());
    }
    return parts;
  }

  /** Refuses an index that the table lacks, or that its servers do not keep. */
  void checkKept(String name) throws RefusedException {
    if (!Catalog.hasIndex(table, name)) {
      throw Catalog.noSuchIndex(table, name);
    }
    refuse(Problems.ofIndex(table, name));
  }

  private static void refuse(@Nullable String problem) throws RefusedException {
    if (problem != null) {
      throw new RefusedException(RefusedException.Reason.INVALID, problem);
    }
  }

  private void gather(ByteRanges ranges, Calls.Request.Builder call, Consumer<Calls.Part> consumer)
      throws IOException {
    Futures.await(servers.begin(table.getTableName(), null).gather(ranges, call.build(), consumer));
  }
}
