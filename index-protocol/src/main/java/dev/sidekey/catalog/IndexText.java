package dev.sidekey.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.Order;
import dev.sidekey.sql.WhereClause;
import dev.sidekey.wire.Messages;
import dev.sidekey.wire.Stored;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/**
 * An index as the value of a table's descriptor. This is a stored format, which operators type:
 *
 * <pre>
 * d:city:text, d:amount:int64:desc include d:note:text with d:status:text where status = 'open'
 * </pre>
 *
 * <p>{@code with} gives the types of columns that only the condition reads. What this form cannot
 * say, such as a name with a space, is stored as {@code base64=} and a {@code Stored.Index}.
 */
final class IndexText {
  private static final String ENCODED = "base64=";
  private static final String DESCENDING = ":desc";
  private static final Splitter LIST = Splitter.onPattern("[,\\s]").omitEmptyStrings();

  private IndexText() {}

  static String of(Index index) {
    // First, since it refuses a condition that is past the limits.
    String encoded = Base64.getEncoder().encodeToString(Messages.of(0, index).toByteArray());
    String text = readable(index);
    return readsAs(text, index) ? text : ENCODED + encoded;
  }

  /** Throws IllegalArgumentException, with the mistake. */
  static Index parse(String name, String text) {
    if (text.startsWith(ENCODED)) {
      return decoded(name, text.substring(ENCODED.length()));
    }
    List<String> where = around("where", text.strip());
    List<String> with = around("with", where.get(0));
    List<String> include = around("include", with.get(0));
    Index index =
        Index.named(name)
            .on(LIST.splitToStream(include.get(0)).map(IndexText::order).toArray(Order[]::new))
            .include(columns(include.get(1)).toArray(Column<?>[]::new));
    List<Column<?>> typed = Stream.concat(columns(with.get(1)), index.columns().stream()).toList();
    return where.get(1).isEmpty() ? index : index.where(new WhereClause(typed).parse(where.get(1)));
  }

  /** The text before the first such keyword, and that after it. */
  private static List<String> around(String keyword, String text) {
    String[] parts = text.split("(?i)\\s" + keyword + "\\s", 2);
    return List.of(parts[0], parts.length == 1 ? "" : parts[1]);
  }

  private static String readable(Index index) {
    List<Column<?>> stored =
        Stream.concat(index.keys().stream().map(Order::column), index.included().stream()).toList();
    return listed("", index.keys())
        + listed(" include ", index.included())
        + listed(" with ", index.columns().stream().filter(one -> !stored.contains(one)).toList())
        + (index.condition().conjuncts().isEmpty() ? "" : " where " + index.condition());
  }

  private static String listed(String keyword, List<?> columns) {
    return columns.isEmpty()
        ? ""
        : columns.stream().map(Object::toString).collect(joining(", ", keyword, ""));
  }

  private static boolean readsAs(String text, Index index) {
    try {
      // Through bytes, as the descriptor will take it.
      return parse(index.name(), new String(text.getBytes(UTF_8), UTF_8)).equals(index);
    } catch (IllegalArgumentException unreadable) {
      return false;
    }
  }

  private static Index decoded(String name, String base64) {
    try {
      return Messages.index(
          Stored.Index.parseFrom(Base64.getDecoder().decode(base64)).toBuilder()
              .setName(name)
              .build());
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private static Order order(String text) {
    return text.endsWith(DESCENDING)
        ? Column.parse(text.substring(0, text.length() - DESCENDING.length())).desc()
        : Column.parse(text);
  }

  private static Stream<Column<?>> columns(String list) {
    return LIST.splitToStream(list).map(Column::parse);
  }
}
