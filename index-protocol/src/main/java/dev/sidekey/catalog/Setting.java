package dev.sidekey.catalog;

import com.google.common.primitives.Longs;
import dev.sidekey.schema.Index;
import dev.sidekey.schema.RefusedException;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sidekey's settings and limits. {@link Settings} holds their values for one table. */
public enum Setting {
  BUILD_ROWS_PER_SECOND("sidekey.build.rows.per.second", 100_000, 1, Integer.MAX_VALUE),
  BUILD_PAUSED("sidekey.build.paused", false),
  ACCELERATE_SCANS("sidekey.scan.accelerate", true),
  SLOW_QUERY_MILLIS("sidekey.query.slow.millis", 500, 0, Integer.MAX_VALUE),
  UNINDEXED_MAX_BYTES("sidekey.unindexed.max.bytes", 1L << 30, 0, Long.MAX_VALUE),

  /** A set of indexes is a bit mask. */
  MAX_INDEXES("sidekey.max.indexes", Long.SIZE, 1, Long.SIZE),
  MAX_INDEX_COLUMNS("sidekey.max.index.columns", Index.MAX_KEYS, 1, Index.MAX_KEYS),
  MAX_ENTRIES_PER_ROW("sidekey.max.entries.per.row", 1000, 1, 10_000),

  /** Protobuf parses no more than 100 nested messages. */
  MAX_CONDITION_DEPTH("sidekey.max.condition.depth", 64, 1, 64),

  /** Planning takes time that grows with their square. */
  MAX_CONDITION_PARTS("sidekey.max.condition.parts", 4096, 1, 1 << 16),
  MAX_IN_VALUES("sidekey.max.in.values", 100_000, 1, 1_000_000),
  MAX_GROUPS("sidekey.max.groups", 100_000, 1, 1_000_000),

  /** With the largest row after it, a page is still within the 64 MiB that a client accepts. */
  MAX_PAGE_BYTES("sidekey.max.page.bytes", 2 << 20, 1, 8 << 20),

  /** Parsed, a request may take thirty times its size, and many are served at once. */
  MAX_REQUEST_BYTES(
      "sidekey.max.request.bytes",
      Math.max(1 << 18, Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 512)),
      1 << 10,
      64 << 20),

  /** Index cells between a mini-batch's start and the memstore, for all tables of a server. */
  MAX_WRITE_BYTES(
      "sidekey.max.write.bytes", Runtime.getRuntime().maxMemory() / 32, 1 << 20, Long.MAX_VALUE),
  /** Zero stands for half of the server's handlers. */
  MAX_CONCURRENT_QUERIES("sidekey.max.concurrent.queries", 0, 0, Integer.MAX_VALUE);

  private final String key;
  private final boolean isSwitch;
  private final long standard;
  private final long least;
  private final long most;

  Setting(String key, long standard, long least, long most) {
    this.key = key;
    this.isSwitch = false;
    this.standard = standard;
    this.least = least;
    this.most = most;
  }

  Setting(String key, boolean standard) {
    this.key = key;
    this.isSwitch = true;
    this.standard = standard ? 1 : 0;
    this.least = 0;
    this.most = 1;
  }

  public String key() {
    return key;
  }

  public long standard() {
    return standard;
  }

  /** The greatest value that it may be given. */
  public long most() {
    return most;
  }

  /** The refusal of something that goes beyond {@code limit}, this setting's value. */
  public RefusedException exceeded(String problem, long limit) {
    return new RefusedException(
        RefusedException.Reason.LIMIT, problem + ", and " + key + " allows " + limit);
  }

  /** Null if {@code text} is not a value of this setting. */
  @Nullable Long parse(String text) {
    if (isSwitch) {
      return Map.of("true", 1L, "false", 0L).get(text.toLowerCase(Locale.ROOT));
    }
    Long value = Longs.tryParse(text);
    return value != null && least <= value && value <= most ? value : null;
  }

  String expectation() {
    return isSwitch ? "true or false" : "a whole number from " + least + " to " + most;
  }
}
