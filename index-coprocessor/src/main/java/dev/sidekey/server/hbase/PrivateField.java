package dev.sidekey.server.hbase;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An instance field that HBase does not publish. Keep one in a static final field. */
final class PrivateField {
  private final Field field;

  /** Throws a {@link LinkageError} if {@code owner} has no such field of this {@code type}. */
  PrivateField(Class<?> owner, String name, Class<?> type) {
    field =
        Stream.of(owner.getDeclaredFields())
            .filter(found -> found.getName().equals(name) && type.isAssignableFrom(found.getType()))
            .findFirst()
            .orElseThrow(() -> new NoSuchFieldError(owner.getName() + "." + name));
    field.setAccessible(true);
  }

  Object get(Object instance) {
    return requireNonNull(getNullable(instance));
  }

  @Nullable Object getNullable(Object instance) {
    try {
      return field.get(instance);
    } catch (IllegalAccessException e) {
      throw new LinkageError("Cannot read " + field, e);
    }
  }

  void set(Object instance, Object value) {
    try {
      field.set(instance, value);
    } catch (IllegalAccessException e) {
      throw new LinkageError("Cannot write " + field, e);
    }
  }
}
