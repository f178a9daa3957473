package dev.sidekey.client;

import static java.util.stream.Collectors.joining;

import dev.sidekey.client.admin.RowSampler;
import dev.sidekey.client.admin.TypeFit;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import dev.sidekey.schema.Condition;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.schema.RowValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.hbase.util.Bytes;

/** Checks an index's types against a sample of the rows, before a build is spent on a wrong one. */
record TypeSurvey(RowSampler sampler, Index index) {
  private static final int EXAMPLES = 3;
  private static final int EXAMPLE_BYTES = 32;

  /** Refuses a type that most values do not fit. */
  List<IndexPlan.Sample> check() throws IOException {
    List<Column<?>> columns = index.columns();
    List<List<Result>> rows;
    try {
      rows = sampler.sample(columns.stream().map(this::scan).toList());
    } catch (AccessDeniedException mayAdministerButNotRead) {
      return List.of();
    }
    List<IndexPlan.Sample> samples = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      samples.add(check(columns.get(i), cells(columns.get(i), rows.get(i))));
    }
    return List.copyOf(samples);
  }

  /** A partial index may be there to leave out the rows that hold another type. */
  private Condition rowsThatCount(Column<?> column) {
    return index.condition().columns().anyMatch(column::readsSameCellAs)
        ? Condition.always()
        : index.condition();
  }

  private Scan scan(Column<?> column) {
    Scan scan = new Scan();
    Stream.concat(Stream.of(column), rowsThatCount(column).columns())
        .forEach(read -> scan.addColumn(read.familyBytes(), read.qualifierBytes()));
    return scan;
  }

  /** An empty cell is how many writers say that there is no value. */
  private List<byte[]> cells(Column<?> column, List<Result> rows) {
    Condition counts = rowsThatCount(column);
    return rows.stream()
        .filter(row -> counts.test(RowValues.ofCells(row.listCells())))
        .map(row -> row.getValue(column.familyBytes(), column.qualifierBytes()))
        .filter(cell -> cell != null && cell.length > 0)
        .toList();
  }

  private static IndexPlan.Sample check(Column<?> column, List<byte[]> cells)
      throws RefusedException {
    List<byte[]> misfits = cells.stream().filter(cell -> !TypeFit.fits(column, cell)).toList();
    if (2 * misfits.size() <= cells.size()) {
      return new IndexPlan.Sample(column, cells.size(), cells.size() - misfits.size());
    }
    List<ColumnType<?>> better = TypeFit.best(column, cells);
    throw new RefusedException(
        RefusedException.Reason.INVALID,
        "%d of %d sampled values of %s are not %s, such as %s. %s. To index it anyway, give --skip-type-check, or TypeCheck.SKIP in Java"
            .formatted(
                misfits.size(),
                cells.size(),
                column.label(),
                column.type(),
                misfits.stream()
                    .map(TypeSurvey::example)
                    .distinct()
                    .limit(EXAMPLES)
                    .collect(joining(", ")),
                better.isEmpty()
                    ? "They are not JSON of that shape"
                    : better.stream()
                        .map(ColumnType::name)
                        .collect(joining(" or ", "They would fit ", ""))));
  }

  private static String example(byte[] cell) {
    return "'"
        + Bytes.toStringBinary(Arrays.copyOf(cell, Math.min(cell.length, EXAMPLE_BYTES)))
        + (cell.length > EXAMPLE_BYTES ? "...'" : "'");
  }
}
