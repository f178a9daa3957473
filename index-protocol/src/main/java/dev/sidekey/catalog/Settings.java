package dev.sidekey.catalog;

import dev.sidekey.schema.RefusedException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The value of each {@link Setting} for one table. A bad value leaves the default in force. */
public final class Settings {
  private final long[] values = new long[Setting.values().length];

  /**
   * @param source a setting's text by its key, or null
   * @param complaints is told of each bad value
   */
  public Settings(Function<String, @Nullable String> source, Consumer<String> complaints) {
    for (Setting setting : Setting.values()) {
      String text = source.apply(setting.key());
      Long value = text == null ? null : setting.parse(text.strip());
      if (text != null && value == null) {
        complaints.accept(
            setting.key() + " must be " + setting.expectation() + ", not '" + text + "'");
      }
      values[place(setting)] = value == null ? setting.standard() : value;
    }
  }

  public long get(Setting setting) {
    return values[place(setting)];
  }

  public boolean isOn(Setting setting) {
    return get(setting) != 0;
  }

  /** Refuses a {@code count} above the limit. {@code problem} has a {@code %d} for it. */
  public void check(Setting limit, long count, String problem) throws RefusedException {
    if (count > get(limit)) {
      throw limit.exceeded(problem.replace("%d", Long.toString(count)), get(limit));
    }
  }

  @SuppressWarnings("EnumOrdinal") // only ever an index into this object's own array
  private static int place(Setting setting) {
    return setting.ordinal();
  }
}
