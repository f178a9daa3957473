package dev.sidekey.wire;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;
import dev.sidekey.catalog.Setting;
import dev.sidekey.catalog.Settings;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import dev.sidekey.schema.Condition;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.Order;
import dev.sidekey.schema.RefusedException;
import java.util.List;
import java.util.function.Function;

/** Turns the schema's types into messages and back. Bad input is an IllegalArgumentException. */
public final class Messages {

  private Messages() {}

  /** Shares the array, which nobody may change afterwards. */
  public static ByteString wrap(byte[] bytes) {
    return UnsafeByteOperations.unsafeWrap(bytes);
  }

  public static Stored.Range of(ByteRange range) {
    return Stored.Range.newBuilder().setFrom(wrap(range.from())).setTo(wrap(range.to())).build();
  }

  public static ByteRange range(Stored.Range range) {
    return new ByteRange(range.getFrom().toByteArray(), range.getTo().toByteArray());
  }

  public static ByteRanges ranges(List<Stored.Range> ranges) {
    return ByteRanges.of(mapped(ranges, Messages::range));
  }

  /** These lists are short and on every query's path, where a stream costs more than its work. */
  private static <A, B> List<B> mapped(List<A> list, Function<A, B> function) {
    return list.isEmpty() ? List.of() : List.copyOf(Lists.transform(list, function::apply));
  }

  public static Stored.Column of(Column<?> column) {
    return Stored.Column.newBuilder()
        .setFamily(column.family())
        .setQualifier(column.qualifier())
        .setType(column.type().name())
        .addAllJsonPath(column.path())
        .setElements(column.isElements())
        .setIgnoreCase(column.ignoresCase())
        .build();
  }

  public static Column<?> column(Stored.Column column) {
    return new Column<>(
        column.getFamily(),
        column.getQualifier(),
        ColumnType.named(column.getType()),
        column.getJsonPathList(),
        column.getElements(),
        column.getIgnoreCase());
  }

  public static List<Stored.Column> ofColumns(List<Column<?>> columns) {
    return mapped(columns, column -> of(column));
  }

  public static List<Column<?>> columns(List<Stored.Column> columns) {
    return mapped(columns, Messages::column);
  }

  public static List<Stored.Order> ofOrders(List<Order> orders) {
    return mapped(
        orders,
        order ->
            Stored.Order.newBuilder()
                .setColumn(of(order.column()))
                .setDescending(order.isDescending())
                .build());
  }

  public static List<Order> orders(List<Stored.Order> orders) {
    return mapped(
        orders,
        order ->
            order.getDescending() ? column(order.getColumn()).desc() : column(order.getColumn()));
  }

  public static Stored.Condition of(Condition condition) {
    return of(condition, 1);
  }

  private static Stored.Condition of(Condition condition, int depth) {
    checkArgument(
        depth <= Setting.MAX_CONDITION_DEPTH.most(),
        "A condition may be nested %s deep at most (%s)",
        Setting.MAX_CONDITION_DEPTH.most(),
        Setting.MAX_CONDITION_DEPTH.key());
    Stored.Condition.Builder message = Stored.Condition.newBuilder();
    if (condition instanceof Condition.Leaf leaf) {
      message.setColumn(of(leaf.column()));
    }
    if (condition instanceof Condition.All all) {
      message.setKind(Stored.Condition.Kind.ALL);
      all.parts().forEach(part -> message.addParts(of(part, depth + 1)));
    } else if (condition instanceof Condition.Any any) {
      message.setKind(Stored.Condition.Kind.ANY);
      any.parts().forEach(part -> message.addParts(of(part, depth + 1)));
    } else if (condition instanceof Condition.Match match) {
      addValues(message.setKind(Stored.Condition.Kind.MATCH), match);
    } else if (condition instanceof Condition.NoElement none) {
      addValues(message.setKind(Stored.Condition.Kind.NO_ELEMENT), none.match());
    } else if (condition instanceof Condition.Missing missing) {
      message.setKind(
          missing.isMissing() ? Stored.Condition.Kind.MISSING : Stored.Condition.Kind.PRESENT);
    }
    return message.build();
  }

  private static void addValues(Stored.Condition.Builder message, Condition.Match match) {

    match.values().list().forEach(range -> message.addValues(of(range)));
  }

  /** Refuses a query's condition that is beyond the table's limits. */
  public static void checkSize(Stored.Condition message, Settings limits) throws RefusedException {
    limits.check(
        Setting.MAX_CONDITION_PARTS,
        checkedParts(message, 1, limits),
        "The condition has %d comparisons and groups");
  }

  private static int checkedParts(Stored.Condition message, int depth, Settings limits)
      throws RefusedException {
    limits.check(Setting.MAX_CONDITION_DEPTH, depth, "The condition is nested %d deep or more");
    limits.check(
        Setting.MAX_IN_VALUES,
        message.getValuesCount(),
        "The condition lists %d values of one column");
    int count = 1;
    for (Stored.Condition part : message.getPartsList()) {
      count += checkedParts(part, depth + 1, limits);
    }
    return count;
  }

  public static Condition condition(Stored.Condition message) {
    return switch (message.getKind()) {
      case ALL -> Condition.all(mapped(message.getPartsList(), Messages::condition));
      case ANY -> Condition.any(mapped(message.getPartsList(), Messages::condition));
      case MATCH -> match(message);
      case NO_ELEMENT -> new Condition.NoElement(match(message));
      case MISSING -> column(message.getColumn()).isNull();
      case PRESENT -> column(message.getColumn()).isNotNull();
      case KIND_UNSPECIFIED, UNRECOGNIZED ->
          throw new IllegalArgumentException(
              "Unknown kind of condition: " + message.getKindValue());
    };
  }

  private static Condition.Match match(Stored.Condition message) {

    return new Condition.Match(column(message.getColumn()), ranges(message.getValuesList()));
  }

  public static Stored.Index of(long id, Index index) {
    return Stored.Index.newBuilder()
        .setId(id)
        .setName(index.name())
        .addAllKeys(ofOrders(index.keys()))
        .addAllIncluded(ofColumns(index.included()))
        .setCondition(of(index.condition()))
        .build();
  }

  public static Index index(Stored.Index index) {
    return new Index(
        index.getName(),
        orders(index.getKeysList()),
        columns(index.getIncludedList()),
        condition(index.getCondition()));
  }
}
