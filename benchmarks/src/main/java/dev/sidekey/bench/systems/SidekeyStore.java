package dev.sidekey.bench.systems;

import static dev.sidekey.bench.systems.OrderCells.AMOUNT;
import static dev.sidekey.bench.systems.OrderCells.CITY;
import static dev.sidekey.bench.systems.OrderCells.CUSTOMER;
import static dev.sidekey.bench.systems.OrderCells.REF;

import dev.sidekey.bench.orders.Question;
import dev.sidekey.catalog.Setting;
import dev.sidekey.client.AsyncQuery;
import dev.sidekey.client.AsyncSidekey;
import dev.sidekey.client.Query;
import dev.sidekey.client.QueryBuilder;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.Condition;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.KeyLayout;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.TableDescriptor;

/** A table with Sidekey's indexes. It is written exactly as one without them. */
public final class SidekeyStore extends HBaseStore {
  public static final String SYSTEM = "sidekey";

  /** With compactions off, entries stay one to a cell. */
  public static final String LOOSE = "sidekey-loose";

  private final String system;
  private int indexes;

  public SidekeyStore(HBaseTables tables, String system, KeyLayout layout, int indexes)
      throws IOException {
    super(tables, create(tables, system, layout, indexes), layout);
    this.system = system;
    this.indexes = indexes;
  }

  private static TableName create(HBaseTables tables, String system, KeyLayout layout, int indexes)
      throws IOException {
    TableDescriptor table =
        tables
            .newTable()
            .setCompactionEnabled(!system.equals(LOOSE))
            .setValue(
                Setting.BUILD_ROWS_PER_SECOND.key(),
                Long.toString(Setting.BUILD_ROWS_PER_SECOND.most()))
            .build();
    tables
        .sidekey()
        .createTable(
            table,
            layout,
            List.of(),
            IntStream.range(0, indexes).mapToObj(SidekeyStore::index).toList());
    return table.getTableName();
  }

  public static Index index(int number) {
    Column<?> column = List.of(REF, CUSTOMER, CITY, AMOUNT).get(number);
    return Index.named("by_" + column.qualifier()).on(column);
  }

  public static Condition amounts(long from, long to) {
    return AMOUNT.ge(from).and(AMOUNT.lt(to));
  }

  @Override
  public String system() {
    return system;
  }

  @Override
  public void addIndex() throws IOException {
    tables.sidekey().createIndex(name, index(indexes++));
  }

  @Override
  public void compact() throws Exception {
    if (system.equals(LOOSE)) {
      flush();
    } else {
      super.compact();
    }
  }

  public Query query() {
    return tables.sidekey().query(name);
  }

  @Override
  public List<Finder> finders() {
    return List.of((question, rows) ->
        question.kind() == Question.Kind.COUNT
            ? narrowed(query(), question).count()
            : pass(narrowed(query(), question).scan(), key -> key, rows));
  }

  public Finder asyncFinder(AsyncSidekey async) {
    return (question, rows) -> {
      AsyncQuery query = narrowed(async.query(name), question);
      if (question.kind() == Question.Kind.COUNT) {
        return query.count().get();
      }
      for (Result row : query.page(Integer.MAX_VALUE).get().rows()) {
        rows.accept(new OrderCells.Found(row, key -> key));
      }
      return 0;
    };
  }

  private static <Q extends QueryBuilder<Q>> Q narrowed(Q all, Question question) {
    return switch (question.kind()) {
      case REF -> all.where(REF.eq(question.value()));
      case CUSTOMER -> all.where(CUSTOMER.eq(question.value()));
      case CITY -> all.where(CITY.eq(question.value()));
      case TOP ->
          all.where(amounts(question.from(), question.to()))
              .orderBy(AMOUNT)
              .limit(Question.TOP_ROWS);
      case COUNT -> all.where(amounts(question.from(), question.to()));
      case CITY_AND_AMOUNT ->
          all.where(CITY.eq(question.value()).and(amounts(question.from(), question.to())));
    };
  }
}
