package dev.sidekey.it.twin;

import dev.sidekey.it.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.client.Table;
import org.jspecify.annotations.Nullable;

/** A call that is made once on each twin. */
record Operation(String description, Call call) {
  interface Call {
    @Nullable Object applyTo(Table table) throws Exception;
  }

  interface VoidCall {
    void applyTo(Table table) throws Exception;
  }

  /** What a call returned or threw, without timestamps of the server or messages of exceptions. */
  record Outcome(Object value, @Nullable Exception failure) {}

  static Operation ofVoid(String description, VoidCall call) {
    return new Operation(
        description,
        table -> {
          call.applyTo(table);
          return "done";
        });
  }

  Outcome applyTo(Table table) {
    try {
      return new Outcome(normalize(call.applyTo(table)), null);
    } catch (Exception e) {
      return new Outcome(normalize(e), e);
    }
  }

  private static Object normalize(@Nullable Object value) {
    return switch (value) {
      case null -> "null";
      case Result row when row.isEmpty() -> "no cells, exists: " + row.getExists();
      case Result row ->
          Rows.cells(List.of(row)).getFirst().stream()
              .map(cell -> cell.replaceFirst("/\\d{13}/", "/server-time/"))
              .toList();
      case CheckAndMutateResult result ->
          List.of(result.isSuccess(), normalize(result.getResult()));
      case RetriesExhaustedWithDetailsException batch ->
          batch.getCauses().stream().map(cause -> cause.getClass().getName()).sorted().toList();
      case ExecutionException wrapper -> normalize(wrapper.getCause());
      case Throwable failure -> failure.getClass().getName();
      case Object[] values -> normalize(Arrays.asList(values));
      case List<?> values -> values.stream().map(Operation::normalize).toList();
      default -> value;
    };
  }
}
