package dev.sidekey.cli.cluster;

import dev.sidekey.bytes.ByteRanges;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import dev.sidekey.schema.Condition;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.wire.KeyScope;
import java.util.List;

/**
 * Turns tests of an imported table's key column into tests of its row key, which need no index. Row
 * keys are text, in which 10 sorts before 9, so for other types only lists of values qualify.
 */
public final class KeyShortcut {
  private KeyShortcut() {}

  /**
   * A column that leads an index is left to it, since that may give the order too. So is a range
   * that the layout scatters, so that the refusal names the index to create.
   */
  public static Condition apply(
      Condition condition, Column<?> key, KeyLayout layout, List<Index> indexes) {
    boolean isIndexed =
        indexes.stream().anyMatch(index -> index.keys().getFirst().column().equals(key));
    Condition onKeys = rewritten(condition, key);
    return !isIndexed && KeyScope.of(onKeys, layout).isNarrow() ? onKeys : condition;
  }

  private static Condition rewritten(Condition condition, Column<?> key) {
    return switch (condition) {
      case Condition.All all ->
          Condition.all(all.parts().stream().map(part -> rewritten(part, key)).toList());
      case Condition.Any any ->
          Condition.any(any.parts().stream().map(part -> rewritten(part, key)).toList());
      case Condition.Match match when match.column().equals(key) ->
          onRowKey(key.type(), match.values(), match);
      default -> condition;
    };
  }

  private static <T> Condition onRowKey(
      ColumnType<T> type, ByteRanges values, Condition otherwise) {
    if (type.isByteString()) {
      return Column.key(type).matching(values);
    }
    // A decimal has many spellings, such as 1.5 and 1.50.
    boolean hasOneSpelling = type.isInteger() || type.equals(ColumnType.ISO_DATE);
    return hasOneSpelling && values.areSingleValues()
        ? Column.key()
            .in(
                values.list().stream()
                    .map(value -> type.format(type.fromSortable(value.from())))
                    .toList())
        : otherwise;
  }
}
