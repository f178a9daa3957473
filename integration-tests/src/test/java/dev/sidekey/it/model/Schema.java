package dev.sidekey.it.model;

import dev.sidekey.client.Sidekey;
import dev.sidekey.schema.Index;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.KeepDeletedCells;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** The model's table: its families, columns, indexes and row keys. */
final class Schema {
  static final Field<String> CITY = Field.text("one:city");
  static final Field<Long> RANK = Field.int64("one:rank");
  static final Field<String> NOTE = Field.text("one:note");
  static final Field<Long> AMOUNT = Field.int64("many:amount");
  static final Field<String> NAME = Field.textIgnoringCase("many:name");
  static final Field<String> TAGS = Field.textElements("many:tags");
  static final Field<String> SESSION = Field.text("brief:session");
  static final Field<String> OTHER = Field.text("plain:other");
  static final List<Field<?>> FIELDS =
      List.of(CITY, RANK, NOTE, AMOUNT, NAME, TAGS, SESSION, OTHER);

  /** The TTL of the family of {@link #SESSION}. */
  static final Duration BRIEF = Duration.ofSeconds(5);

  static final Index BY_CITY = Index.named("by_city").on(CITY.column());
  static final Index BY_RANK = Index.named("by_rank").on(RANK.column().desc());
  static final Index BY_CITY_AMOUNT =
      Index.named("by_city_amount").on(CITY.column(), AMOUNT.column().desc());
  static final Index COVERING =
      Index.named("covering").on(AMOUNT.column()).include(NOTE.column(), RANK.column());
  static final Index PARTIAL =
      Index.named("partial").on(NOTE.column()).where(AMOUNT.column().gt(0L));
  static final Index BY_NAME = Index.named("by_name").on(NAME.column());
  static final Index BY_TAG = Index.named("by_tag").on(TAGS.column());
  static final Index BY_SESSION = Index.named("by_session").on(SESSION.column(), RANK.column());
  static final List<Index> INDEXES =
      List.of(BY_CITY, BY_RANK, BY_CITY_AMOUNT, COVERING, PARTIAL, BY_NAME, BY_TAG, BY_SESSION);

  /** A region's header and entries lie at its start key plus zeros, so these keys crowd them. */
  private static final List<byte[]> KEY_ENDINGS =
      List.of(
          new byte[0],
          new byte[1],
          new byte[2],
          new byte[16],
          Bytes.add(new byte[17], new byte[] {1}),
          Bytes.toBytes("k"),
          new byte[] {-1});

  private static final List<byte[]> KEYS =
      IntStream.rangeClosed(0, 85)
          .mapToObj(first -> new byte[] {(byte) (first * 3)})
          .flatMap(first -> KEY_ENDINGS.stream().map(ending -> Bytes.add(first, ending)))
          .toList();

  /** Written once, before the run. They lie among the others, in every region. */
  static final List<byte[]> STILL_ROWS = keys(true);

  static final List<byte[]> BUSY_ROWS = keys(false);

  private Schema() {}

  /** Seeds in sequence go through the settings that change what a compaction keeps. */
  static TableDescriptor table(TableName name, long seed) {
    KeepDeletedCells keepDeleted = seed % 2 == 0 ? KeepDeletedCells.TRUE : KeepDeletedCells.FALSE;
    int minVersions = seed % 3 == 0 ? 1 : 0;
    return TableDescriptorBuilder.newBuilder(name)
        .setColumnFamily(Sidekey.dataFamily("one"))
        .setColumnFamily(family(AMOUNT).setMaxVersions(3).setKeepDeletedCells(keepDeleted).build())
        .setColumnFamily(
            family(SESSION)
                .setMaxVersions(2)
                .setMinVersions(minVersions)
                .setTimeToLive((int) BRIEF.toSeconds())
                .build())
        .setColumnFamily(family(OTHER).build())
        // Slow enough that queries, writes and faults meet builds half done.
        .setValue("sidekey.build.rows.per.second", "400")
        .build();
  }

  private static ColumnFamilyDescriptorBuilder family(Field<?> field) {
    return ColumnFamilyDescriptorBuilder.newBuilder(field.family());
  }

  private static List<byte[]> keys(boolean still) {
    return IntStream.range(0, KEYS.size())
        .filter(i -> (i % 4 == 0) == still)
        .mapToObj(KEYS::get)
        .toList();
  }
}
