package dev.sidekey.bench.systems;

import com.google.gson.JsonObject;
import dev.sidekey.bench.orders.Order;
import dev.sidekey.bench.orders.Question;
import dev.sidekey.bench.servers.ElasticsearchProcess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * An ordinary table, and an Elasticsearch index that the writer keeps beside it. The index has one
 * shard, no {@code _source}, and doc values only to sort by amount. Its hits are fetched from
 * HBase.
 */
public final class ElasticsearchStore extends HBaseStore {
  public static final String SYSTEM = "elasticsearch";

  private static final int MAX_HITS = 10_000;

  private final ElasticsearchProcess node;
  private final String index;
  private final int fields;

  public ElasticsearchStore(HBaseTables tables, ElasticsearchProcess node, int fields)
      throws IOException {
    super(tables);
    this.node = node;
    this.index = "/" + name.getNameAsString().toLowerCase(Locale.ROOT);
    this.fields = fields;
    String properties =
        INDEXED.stream()
            .limit(fields)
            .map(field ->
                "\""
                    + field
                    + "\":"
                    + (field.equals("amt")
                        ? "{\"type\":\"long\"}"
                        : "{\"type\":\"keyword\",\"doc_values\":false}"))
            .collect(Collectors.joining(","));
    // HBase does not force its log to disk for each write either. A cached size could be that from
    // before the last merge.
    node.call(
        "PUT",
        index,
        """
        {"settings":{"number_of_shards":1,"number_of_replicas":0,"translog.durability":"async",
                     "store.stats_refresh_interval":"0s"},
         "mappings":{"_source":{"enabled":false},"properties":{%s}}}\
        """
            .formatted(properties));
  }

  @Override
  public String system() {
    return SYSTEM;
  }

  @Override
  public void write(List<Order> orders, Change change) throws IOException {
    super.write(orders, change);
    if (change == Change.STATUS || (change != Change.WHOLE_ROW && fields == 1)) {
      return;
    }
    // The generated values need no escaping.
    StringBuilder bulk = new StringBuilder();
    for (Order order : orders) {
      bulk.append("{\"index\":{\"_id\":\"")
          .append(Bytes.toString(order.key()))
          .append("\"}}\n{\"ref\":\"")
          .append(order.ref())
          .append('"');
      if (fields > 1) {
        bulk.append(",\"cust\":\"")
            .append(order.customer())
            .append("\",\"city\":\"")
            .append(order.city())
            .append("\",\"amt\":")
            .append(order.amount());
      }
      bulk.append("}\n");
    }
    if (node.call("POST", index + "/_bulk?filter_path=errors", bulk.toString())
        .get("errors")
        .getAsBoolean()) {
      throw new IOException("Elasticsearch did not index every order");
    }
  }

  @Override
  public void settle() throws IOException {
    node.call("POST", index + "/_refresh", "");
  }

  @Override
  public void flush() throws IOException {
    super.flush();
    settle();
    node.call("POST", index + "/_flush", "");
  }

  @Override
  public void compact() throws Exception {
    super.compact();
    while (keepsSourceForRecovery()) {
      Thread.sleep(500);
    }
    flush();
    node.call("POST", index + "/_forcemerge?max_num_segments=1", "");
    flush();
  }

  /** Until its lease moves on, a merge keeps a copy of each document, which doubles the size. */
  private boolean keepsSourceForRecovery() throws IOException {
    JsonObject shard =
        node.call("GET", index + "/_stats?level=shards", "")
            .getAsJsonObject("indices")
            .getAsJsonObject(index.substring(1))
            .getAsJsonObject("shards")
            .getAsJsonArray("0")
            .get(0)
            .getAsJsonObject();
    long last = shard.getAsJsonObject("seq_no").get("max_seq_no").getAsLong();
    return shard.getAsJsonObject("retention_leases").getAsJsonArray("leases").asList().stream()
        .anyMatch(lease -> lease.getAsJsonObject().get("retaining_seq_no").getAsLong() <= last);
  }

  @Override
  public long indexBytes() throws IOException {
    return node.call("GET", index + "/_stats/store", "")
        .getAsJsonObject("_all")
        .getAsJsonObject("primaries")
        .getAsJsonObject("store")
        .get("size_in_bytes")
        .getAsLong();
  }

  @Override
  public List<Finder> finders() {
    return List.of(this::find);
  }

  private long find(Question question, Sink rows) throws Exception {
    String range =
        "{\"range\":{\"amt\":{\"gte\":" + question.from() + ",\"lt\":" + question.to() + "}}}";
    String filter =
        switch (question.kind()) {
          case REF -> term("ref", question);
          case CUSTOMER -> term("cust", question);
          case CITY -> term("city", question);
          case TOP, COUNT -> range;
          case CITY_AND_AMOUNT -> term("city", question) + "," + range;
        };
    String query = "{\"query\":{\"bool\":{\"filter\":[" + filter + "]}}";
    if (question.kind() == Question.Kind.COUNT) {
      return node.call(
              "POST",
              index + "/_search?request_cache=false&filter_path=hits.total.value",
              query + ",\"size\":0,\"track_total_hits\":true}")
          .getAsJsonObject("hits")
          .getAsJsonObject("total")
          .get("value")
          .getAsLong();
    }
    // A larger size than needed costs a larger queue of hits.
    String page =
        switch (question.kind()) {
          // With a place to start from, the sort can skip the amounts below the range too.
          case TOP ->
              Question.TOP_ROWS
                  + ",\"sort\":[\"amt\"],\"search_after\":["
                  + (question.from() - 1)
                  + "]";
          case REF -> "1";
          case CUSTOMER -> "100";
          default -> Integer.toString(Math.min(MAX_HITS, 2 * question.keys().size() + 1));
        };
    JsonObject hits =
        node.call(
                "POST",
                index + "/_search?filter_path=hits.hits._id",
                query + ",\"track_total_hits\":false,\"size\":" + page + "}")
            .getAsJsonObject("hits");
    List<byte[]> keys = new ArrayList<>();
    if (hits != null) {
      hits.getAsJsonArray("hits")
          .forEach(hit -> keys.add(Bytes.toBytes(hit.getAsJsonObject().get("_id").getAsString())));
    }
    return get(keys, rows);
  }

  private static String term(String field, Question question) {
    return "{\"term\":{\"" + field + "\":\"" + question.value() + "\"}}";
  }

  @Override
  public void close() throws IOException {
    node.call("DELETE", index, "");
    super.close();
  }
}
