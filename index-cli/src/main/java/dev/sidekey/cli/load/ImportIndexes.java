package dev.sidekey.cli.load;

import static java.util.stream.Collectors.joining;

import dev.sidekey.cli.cluster.KnownColumns;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.Order;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Defines and names the indexes that --index asks for. */
public final class ImportIndexes {
  private static final int LONGEST_STEM = 100;

  private ImportIndexes() {}

  /** Those that the table lacks, so that an import can be repeated with the same options. */
  public static List<Index> missing(
      List<String> asked, KnownColumns columns, List<Index> existing) {
    List<Index> all = new ArrayList<>(existing);
    for (String names : asked) {
      List<Order> keys = columns.split(names).map(columns::order).toList();
      if (all.stream()
          .noneMatch(
              index -> index.keys().equals(keys) && index.condition().conjuncts().isEmpty())) {
        all.add(Index.named(freeName(keys, all)).on(keys.toArray(Order[]::new)));
      }
    }
    return List.copyOf(all.subList(existing.size(), all.size()));
  }

  private static String freeName(List<Order> keys, List<Index> taken) {
    String words =
        keys.stream().map(key -> key.column().qualifier()).collect(joining("_", "by_", ""));
    String stem =
        StringUtils.stripEnd(
            StringUtils.left(words, LONGEST_STEM).replaceAll("[^\\p{L}\\p{N}]+", "_"), "_");
    List<String> names = taken.stream().map(Index::name).toList();
    String name = stem;
    for (int number = 2; names.contains(name); number++) {
      name = stem + "_" + number;
    }
    return name;
  }
}
