package dev.sidekey.it.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sidekey.client.Query;
import dev.sidekey.client.Sidekey;
import dev.sidekey.it.model.Field;
import dev.sidekey.it.model.Probe;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import dev.sidekey.schema.Index;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;

/**
 * The tables, columns, indexes and queries of the format 1 fixture. The archive was written with
 * these definitions, so only {@link #getQueryCases} may change.
 */
final class FixtureSchema {
  static final TableName PLAIN_TABLE = TableName.valueOf("plain");
  static final TableName HASHED_TABLE = TableName.valueOf("hashed");
  static final List<TableName> TABLES = List.of(PLAIN_TABLE, HASHED_TABLE);
  static final int PAGE_SIZE = 25;

  private static final Pattern JSON_COLOR = Pattern.compile("\"color\":\"([^\"]*)\"");

  static final Field<String> CITY = Field.text("d:city");
  static final Field<Long> AMOUNT = Field.int64("d:amount");
  static final Field<String> NOTE = Field.text("d:note");
  static final Field<String> NAME = Field.textIgnoringCase("v:name");
  static final Field<String> TAGS = Field.textElements("v:tags");
  static final Field<String> COLOR =
      new Field<>(
          Column.text("d:document").field("style", "color"),
          cell ->
              JSON_COLOR.matcher(new String(cell, UTF_8)).results().map(m -> m.group(1)).toList(),
          CITY.order());

  /** With the fields above, one for each column type. */
  static final List<SampledField<?>> SAMPLED_FIELDS =
      List.of(
          new SampledField<>(Field.bytes("d:bytes"), List.of("\\x00", "\\x00\\xFF", "a", "\\xFF")),
          new SampledField<>(Field.int16("d:int16"), List.of("-32768", "-1", "0", "300")),
          new SampledField<>(Field.int32("d:int32"), List.of("-70000", "0", "127", "2147483647")),
          new SampledField<>(Field.float64("d:double"), List.of("-1e300", "-0.5", "0", "2.25")),
          SampledField.of(ColumnType.FLOAT, "-3.5", "0", "0.1", "1e30"),
          SampledField.of(ColumnType.DECIMAL, "-1000.01", "0", "0.003", "12345678901234567890.5"),
          SampledField.of(ColumnType.BOOLEAN, "false", "true"),
          SampledField.of(ColumnType.EPOCH_MILLIS, "1969-07-20T20:17:40Z", "2024-02-29T00:00:01Z"),
          SampledField.of(ColumnType.NUMBER_TEXT, "-12.5", "0", "9", "10"),
          SampledField.of(ColumnType.ISO_DATE, "1900-01-01", "1970-01-01", "2024-12-31"),
          SampledField.of(
              ColumnType.ISO_TIMESTAMP, "1960-01-01T00:00:00Z", "2024-06-01T12:00:00.000000001Z"));

  static final Index BY_CITY = Index.named("by_city").on(CITY.column());
  static final Index DESCENDING = Index.named("descending").on(AMOUNT.column().desc());
  static final Index COMPOSITE = Index.named("composite").on(CITY.column(), AMOUNT.column().desc());
  static final Index COVERING =
      Index.named("covering").on(AMOUNT.column()).include(NOTE.column(), NAME.column());
  static final Index PARTIAL =
      Index.named("partial").on(NOTE.column()).where(AMOUNT.column().gt(0L));
  static final Index CASE_INSENSITIVE = Index.named("case_insensitive").on(NAME.column());
  static final Index JSON = Index.named("json").on(COLOR.column());
  static final Index ARRAY = Index.named("array").on(TAGS.column());

  static final List<Index> INDEXES =
      Stream.concat(
              Stream.of(
                  BY_CITY, DESCENDING, COMPOSITE, COVERING, PARTIAL, CASE_INSENSITIVE, JSON, ARRAY),
              SAMPLED_FIELDS.stream().map(SampledField::getIndex))
          .toList();

  /** A query and the index that must serve it. */
  record QueryCase(Index index, Probe probe) {}

  /** A field with an index of its own, and the text of the values that rows hold in it. */
  record SampledField<T>(Field<T> field, List<String> samples) {
    static <T extends Comparable<? super T>> SampledField<T> of(
        ColumnType<T> type, String... samples) {
      return new SampledField<>(
          new Field<>(
              Column.of("d:" + type.name().replace('-', '_'), type),
              cell -> List.of(requireNonNull(type.fromBytes(cell))),
              Comparator.<T>naturalOrder()),
          List.of(samples));
    }

    Index getIndex() {
      return Index.named("by_" + field.column().qualifier()).on(field.column());
    }

    byte[] encodeSample(int ordinal) {
      return field.encode(parseSample(ordinal % samples.size()));
    }

    List<QueryCase> getQueryCases() {
      return List.of(
          new QueryCase(getIndex(), field.eq(parseSample(1))),
          new QueryCase(getIndex(), field.ge(parseSample(0)).ascending(field)));
    }

    private T parseSample(int ordinal) {
      return field.column().type().parse(samples.get(ordinal));
    }
  }

  private FixtureSchema() {}

  /** At least one query for each index. Each matches rows at every stage of the test. */
  static List<QueryCase> getQueryCases() {
    List<QueryCase> cases =
        new ArrayList<>(
            List.of(
                new QueryCase(BY_CITY, CITY.eq("Lyon").selecting(CITY)),
                new QueryCase(BY_CITY, CITY.startsWith("").ascending(CITY)),
                new QueryCase(DESCENDING, AMOUNT.between(-20L, 30L).descending(AMOUNT)),
                new QueryCase(COMPOSITE, CITY.eq("Évry").and(AMOUNT.lt(10L)).descending(AMOUNT)),
                new QueryCase(COVERING, AMOUNT.ge(-1000L).selecting(AMOUNT, NOTE, NAME)),
                new QueryCase(PARTIAL, NOTE.startsWith("note").and(AMOUNT.gt(0L))),
                new QueryCase(PARTIAL, NOTE.eq(FixtureRows.LONG_NOTE).and(AMOUNT.gt(0L))),
                new QueryCase(CASE_INSENSITIVE, NAME.eq("aDA").or(NAME.eq("ÉMILE"))),
                new QueryCase(JSON, COLOR.eq("red").or(COLOR.eq("teal"))),
                new QueryCase(ARRAY, TAGS.eq("tag1").or(TAGS.eq("tag6")))));
    SAMPLED_FIELDS.forEach(sampled -> cases.addAll(sampled.getQueryCases()));
    return cases;
  }

  /** The queries whose first page token is pinned, by their key in page-tokens.properties. */
  static Map<String, Query> getPagedQueries(Sidekey sidekey) {
    Map<String, Query> queries = new TreeMap<>();
    for (TableName table : TABLES) {
      Query query = sidekey.query(table);
      queries.put(table + ".key-order", query.where(CITY.column().eq("Lyon")));
      queries.put(table + ".limit", query.where(TAGS.column().eq("tag1")).limit(PAGE_SIZE + 10));
      queries.put(
          table + ".sorted",
          query
              .where(CITY.column().in(List.of("Évry", "Oslo")).and(AMOUNT.column().lt(40L)))
              .orderBy(CITY.column(), AMOUNT.column().desc()));
    }
    return queries;
  }
}
