package dev.sidekey.client.table;

import java.io.IOException;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.io.TimeRange;
import org.jspecify.annotations.Nullable;

/** HBase's two older builders of conditional writes, in terms of {@link CheckAndMutate}. */
@SuppressWarnings("deprecation")
final class FluentCheck
    implements Table.CheckAndMutateBuilder, Table.CheckAndMutateWithFilterBuilder {
  private final Table table;
  private final CheckAndMutate.Builder check;
  private byte @Nullable [] family;
  private byte @Nullable [] qualifier;
  private @Nullable CompareOperator op;
  private byte @Nullable [] value;

  FluentCheck(Table table, byte[] row) {
    this.table = table;
    this.check = CheckAndMutate.newBuilder(row);
  }

  FluentCheck onFamily(byte[] name) {
    family = name;
    return this;
  }

  FluentCheck onFilter(Filter filter) {
    check.ifMatches(filter);
    return this;
  }

  @Override
  public FluentCheck qualifier(byte[] name) {
    qualifier = name;
    return this;
  }

  @Override
  public FluentCheck timeRange(TimeRange range) {
    check.timeRange(range);
    return this;
  }

  @Override
  public FluentCheck ifNotExists() {
    return ifMatches(CompareOperator.EQUAL, null);
  }

  @Override
  public FluentCheck ifMatches(CompareOperator operator, byte @Nullable [] operand) {
    op = operator;
    value = operand;
    return this;
  }

  @Override
  public boolean thenPut(Put put) throws IOException {
    return table.checkAndMutate(finished().build(put)).isSuccess();
  }

  @Override
  public boolean thenDelete(Delete delete) throws IOException {
    return table.checkAndMutate(finished().build(delete)).isSuccess();
  }

  @Override
  public boolean thenMutate(RowMutations mutations) throws IOException {
    return table.checkAndMutate(finished().build(mutations)).isSuccess();
  }

  /** The qualifier may be given after the comparison, so they are joined only now. */
  private CheckAndMutate.Builder finished() {
    return op == null ? check : check.ifMatches(family, qualifier, op, value);
  }
}
