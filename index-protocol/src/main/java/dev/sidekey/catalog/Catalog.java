package dev.sidekey.catalog;

import com.google.common.hash.Hashing;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.wire.Messages;
import dev.sidekey.wire.Stored;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Coprocessor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.CoprocessorDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Reads and edits the Sidekey values of a table descriptor. Their names are a stored format. */
public final class Catalog {
  public static final String INDEX_FAMILY = "_i";
  public static final String COPROCESSOR = "dev.sidekey.server.SidekeyCoprocessor";
  public static final String GUARD = "dev.sidekey.server.SidekeyGuard";
  public static final String SPLIT_POLICY = "dev.sidekey.server.SidekeySplitPolicy";

  /** The split policy that the table had before; ours defers to it. */
  public static final String OWN_SPLIT_POLICY = "sidekey.split.policy";

  /** A value of the index family, which tells it from a user's family of that name. */
  public static final String FAMILY_MARK = "sidekey.entries";

  /**
   * A value of the index family while an attachment is unfinished: when the family was added, in
   * milliseconds. Release 0.1.0 never removed it.
   */
  public static final String FAMILY_ADDED_AT = "sidekey.added.at";

  /** What the names of all of Sidekey's values start with. */
  public static final String PREFIX = "sidekey.";

  /** Before HBase's access checks, which must not see the index family in a whole-row request. */
  public static final int GUARD_PRIORITY = 1;

  /** After everything that may still change a mutation. */
  public static final int WRITER_PRIORITY = Coprocessor.PRIORITY_LOWEST - 1;

  /** A row may have a thousand entries for an array, so fewer rows share a WAL edit then. */
  public static final int ROWS_PER_EDIT_WITH_ARRAYS = 250;

  public static final String ROWS_PER_EDIT = "hbase.regionserver.minibatch.size";

  /** Repeats {@link #ROWS_PER_EDIT} if it was Sidekey that set it. */
  public static final String OWN_ROWS_PER_EDIT = "sidekey.minibatch.size";

  /** The classes, separated by commas, of coprocessors whose read hooks change no result. */
  public static final String PASSIVE_OBSERVERS = "sidekey.passive.observers";

  static final String INDEX_PREFIX = "sidekey.index.";
  static final String LAYOUT = "sidekey.layout";
  static final String COLUMNS = "sidekey.columns";

  private Catalog() {}

  /** An index, and an id that follows from its name and its meaning. */
  public record Definition(long id, Index index) {
    Definition(Index index) {
      this(
          Hashing.farmHashFingerprint64().hashBytes(Messages.of(0, index).toByteArray()).asLong(),
          index);
    }
  }

  /** The table's indexes, by name. One that cannot be read is passed to {@code unreadable}. */
  public static List<Definition> indexes(TableDescriptor table, Consumer<String> unreadable) {
    List<Definition> definitions = new ArrayList<>();
    for (String name : indexNames(table)) {
      try {
        definitions.add(definition(table, name));
      } catch (RefusedException e) {
        unreadable.accept(String.valueOf(e.getMessage()));
      }
    }
    return definitions;
  }

  /** In order, and also of those that cannot be read. */
  public static List<String> indexNames(TableDescriptor table) {
    return table.getValues().keySet().stream()
        .map(Object::toString)
        .filter(key -> key.startsWith(INDEX_PREFIX))
        .map(key -> key.substring(INDEX_PREFIX.length()))
        .sorted()
        .toList();
  }

  /** Refuses a name that no index has, and a definition that cannot be read. */
  public static Definition definition(TableDescriptor table, String name) throws RefusedException {
    String text = table.getValue(INDEX_PREFIX + name);
    if (text == null) {
      throw noSuchIndex(table, name);
    }
    try {
      return new Definition(IndexText.parse(name, text));
    } catch (IllegalArgumentException e) {
      throw new RefusedException(
          RefusedException.Reason.INVALID,
          "The value %s%s of table %s is not an index definition. %s"
              .formatted(INDEX_PREFIX, name, table.getTableName(), e.getMessage()));
    }
  }

  /** A family of that name without the mark is the user's, and is never touched. */
  public static boolean hasIndexFamily(TableDescriptor table) {
    ColumnFamilyDescriptor family = table.getColumnFamily(Bytes.toBytes(INDEX_FAMILY));
    return family != null
        && (family.getValue(FAMILY_MARK) != null
            || family.getConfigurationValue(FAMILY_MARK) != null);
  }

  public static boolean hasIndex(TableDescriptor table, String name) {
    return table.getValue(INDEX_PREFIX + name) != null;
  }

  public static void addIndex(TableDescriptorBuilder table, Index index) {
    if (index.isOnElements() && table.getValue(ROWS_PER_EDIT) == null) {
      String rows = Integer.toString(ROWS_PER_EDIT_WITH_ARRAYS);
      table.setValue(ROWS_PER_EDIT, rows).setValue(OWN_ROWS_PER_EDIT, rows);
    }
    table.setValue(INDEX_PREFIX + index.name(), IndexText.of(index));
  }

  public static void removeIndex(TableDescriptorBuilder table, String name) {
    table.removeValue(INDEX_PREFIX + name);
  }

  public static boolean areBuildsPaused(TableDescriptor table) {
    return new Settings(table::getValue, complaint -> {}).isOn(Setting.BUILD_PAUSED);
  }

  public static KeyLayout layout(TableDescriptor table) {
    String name = table.getValue(LAYOUT);
    return name == null ? KeyLayout.plain() : KeyLayout.parse(name);
  }

  public static void setLayout(TableDescriptorBuilder table, KeyLayout layout) {
    table.setValue(LAYOUT, layout.name());
  }

  public static List<Column<?>> declaredColumns(TableDescriptor table) throws IOException {
    String value = table.getValue(COLUMNS);
    return value == null
        ? List.of()
        : Messages.columns(Stored.Columns.parseFrom(decode(value)).getColumnsList());
  }

  public static void setDeclaredColumns(TableDescriptorBuilder table, List<Column<?>> columns) {
    table.setValue(
        COLUMNS,
        encode(
            Stored.Columns.newBuilder()
                .addAllColumns(Messages.ofColumns(columns))
                .build()
                .toByteArray()));
  }

  public static boolean hasGuardInPlace(TableDescriptor table) {
    CoprocessorDescriptor guard = coprocessor(table, GUARD);
    return guard != null && guard.getPriority() < Coprocessor.PRIORITY_SYSTEM;
  }

  public static boolean hasWriterInPlace(TableDescriptor table) {
    CoprocessorDescriptor writer = coprocessor(table, COPROCESSOR);
    return writer != null && writer.getPriority() > Coprocessor.PRIORITY_USER;
  }

  private static @Nullable CoprocessorDescriptor coprocessor(TableDescriptor table, String name) {
    return table.getCoprocessorDescriptors().stream()
        .filter(coprocessor -> coprocessor.getClassName().equals(name))
        .findFirst()
        .orElse(null);
  }

  /** Why the table cannot hold {@code index}, or null if it can. */
  public static @Nullable String obstacle(TableDescriptor table, Index index) {
    String broken = Problems.ofAttachment(table);
    if (broken != null) {
      return broken;
    }
    if (index.isOnElements() && table.getValue(ROWS_PER_EDIT) == null) {
      return "An index on an array needs the table's %s set, to %d for example, or one WAL edit could fill a server's heap"
          .formatted(ROWS_PER_EDIT, ROWS_PER_EDIT_WITH_ARRAYS);
    }
    for (Column<?> column : index.columns()) {
      String missing = missingFamily(table, column);
      if (missing != null) {
        return missing;
      }
      ColumnFamilyDescriptor family = table.getColumnFamily(column.familyBytes());
      if (family.isMobEnabled()) {
        return "Family "
            + column.family()
            + " is MOB-enabled: its stored cells are references to values, which Sidekey cannot index";
      }
      if (family.isNewVersionBehavior()) {
        return "Family "
            + column.family()
            + " has NEW_VERSION_BEHAVIOR, whose rules for deletes Sidekey does not follow";
      }
    }
    return null;
  }

  /** The cipher of a family that {@code index} reads, if the index family has none. */
  public static @Nullable String missingEncryption(TableDescriptor table, Index index) {
    ColumnFamilyDescriptor entries = table.getColumnFamily(Bytes.toBytes(INDEX_FAMILY));
    return entries == null || entries.getEncryptionType() != null
        ? null
        : index.columns().stream()
            .map(column -> table.getColumnFamily(column.familyBytes()))
            .filter(family -> family != null && family.getEncryptionType() != null)
            .map(ColumnFamilyDescriptor::getEncryptionType)
            .findFirst()
            .orElse(null);
  }

  public static void checkFamily(TableDescriptor table, Column<?> column) throws RefusedException {
    String missing = missingFamily(table, column);
    if (missing != null) {
      throw new RefusedException(RefusedException.Reason.INVALID, missing);
    }
  }

  public static RefusedException noSuchIndex(TableDescriptor table, String name) {
    List<String> names = indexNames(table);
    return new RefusedException(
        RefusedException.Reason.INVALID,
        "Table "
            + table.getTableName()
            + " has no index named "
            + name
            + (names.isEmpty() ? "" : "; it has " + String.join(", ", names)));
  }

  private static @Nullable String missingFamily(TableDescriptor table, Column<?> column) {
    return table.hasColumnFamily(column.familyBytes()) && !column.family().equals(INDEX_FAMILY)
        ? null
        : "Table " + table.getTableName() + " has no data family '" + column.family() + "'";
  }

  private static String encode(byte[] message) {
    return Base64.getEncoder().encodeToString(message);
  }

  private static byte[] decode(String value) {
    return Base64.getDecoder().decode(value);
  }
}
