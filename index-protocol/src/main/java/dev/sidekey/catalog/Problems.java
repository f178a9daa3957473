package dev.sidekey.catalog;

import dev.sidekey.schema.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Finds the mistakes in a descriptor that was edited by hand. Null stands for none. */
public final class Problems {
  private static final Set<String> KNOWN_KEYS =
      Stream.concat(
              Stream.of(
                  Catalog.LAYOUT,
                  Catalog.COLUMNS,
                  Catalog.OWN_SPLIT_POLICY,
                  Catalog.PASSIVE_OBSERVERS,
                  Catalog.OWN_ROWS_PER_EDIT),
              Stream.of(Setting.values()).map(Setting::key))
          .collect(Collectors.toUnmodifiableSet());

  private Problems() {}

  /** All of them, each as a sentence. */
  public static List<String> of(TableDescriptor table) {
    List<@Nullable String> found = new ArrayList<>();
    found.add(ofAttachment(table));
    found.add(ofLayout(table));
    found.add(ofColumns(table));
    Catalog.indexNames(table).forEach(name -> found.add(ofIndex(table, name)));
    table.getValues().keySet().stream()
        .map(Object::toString)
        .filter(key -> key.startsWith(Catalog.PREFIX) && !key.startsWith(Catalog.INDEX_PREFIX))
        .filter(key -> !KNOWN_KEYS.contains(key))
        .sorted()
        .forEach(key -> found.add(valueOf(table, key) + " is none that Sidekey knows"));
    new Settings(
        table::getValue,
        complaint -> found.add("In table " + table.getTableName() + ", " + complaint));
    return found.stream().filter(Objects::nonNull).distinct().toList();
  }

  /** Why the table keeps none of its indexes. One that has no part of Sidekey has no problem. */
  public static @Nullable String ofAttachment(TableDescriptor table) {
    boolean isWanted =
        Stream.of(Catalog.COPROCESSOR, Catalog.GUARD).anyMatch(table::hasCoprocessor)
            || !Catalog.indexNames(table).isEmpty();
    String lack = isWanted ? lack(table) : null;
    return lack == null
        ? null
        : "Sidekey is not properly attached to table " + table.getTableName() + ": " + lack;
  }

  /** Why the servers do not keep this index. */
  public static @Nullable String ofIndex(TableDescriptor table, String name) {
    String broken = ofAttachment(table);
    if (broken != null) {
      return broken;
    }
    try {
      String obstacle =
          Catalog.indexNames(table).indexOf(name) >= Setting.MAX_INDEXES.most()
              ? "A table may have " + Setting.MAX_INDEXES.most() + " indexes at most"
              : Catalog.obstacle(table, Catalog.definition(table, name).index());
      return obstacle == null ? null : "Index " + name + " is not kept. " + obstacle;
    } catch (RefusedException unreadable) {
      return unreadable.getMessage();
    }
  }

  public static @Nullable String ofLayout(TableDescriptor table) {
    try {
      Catalog.layout(table);
      return null;
    } catch (IllegalArgumentException e) {
      return valueOf(table, Catalog.LAYOUT) + " is wrong. " + e.getMessage();
    }
  }

  private static @Nullable String lack(TableDescriptor table) {
    ColumnFamilyDescriptor family = table.getColumnFamily(Bytes.toBytes(Catalog.INDEX_FAMILY));
    if (family == null) {
      return "it lacks the family " + Catalog.INDEX_FAMILY;
    }
    if (!Catalog.hasIndexFamily(table)) {
      return "its family %s lacks the value %s, and so counts as holding data"
          .formatted(Catalog.INDEX_FAMILY, Catalog.FAMILY_MARK);
    }
    if (family.getTimeToLive() != HConstants.FOREVER
        || family.isMobEnabled()
        || family.isNewVersionBehavior()) {
      return "its family %s must have no TTL, MOB or NEW_VERSION_BEHAVIOR"
          .formatted(Catalog.INDEX_FAMILY);
    }
    if (!Catalog.hasGuardInPlace(table)) {
      return needs(Catalog.GUARD, Catalog.GUARD_PRIORITY);
    }
    return Catalog.hasWriterInPlace(table)
        ? null
        : needs(Catalog.COPROCESSOR, Catalog.WRITER_PRIORITY);
  }

  private static String needs(String coprocessor, int priority) {
    return "it needs the coprocessor " + coprocessor + " with priority " + priority;
  }

  private static @Nullable String ofColumns(TableDescriptor table) {
    try {
      Catalog.declaredColumns(table);
      return null;
    } catch (IOException | IllegalArgumentException e) {
      return valueOf(table, Catalog.COLUMNS) + " cannot be read; only Sidekey should write it";
    }
  }

  private static String valueOf(TableDescriptor table, String key) {
    return "The value " + key + " of table " + table.getTableName();
  }
}
