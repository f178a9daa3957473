package dev.sidekey.client.table;

import dev.sidekey.shaded.guava.base.Throwables;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A public method of HBase's client that only some of the supported versions have. */
record OptionalMethod(@Nullable Method method) {
  /** Matches by name alone, since a parameter's class may be absent too. */
  static OptionalMethod find(Class<?> owner, String name) {
    return new OptionalMethod(
        Arrays.stream(owner.getMethods())
            .filter(method -> method.getName().equals(name) && !method.isBridge())
            .findFirst()
            .orElse(null));
  }

  /** Returns the method's result, or null without a call if this HBase version lacks the method. */
  @Nullable Object invoke(Object target, @Nullable Object... arguments) {
    if (method == null) {
      return null;
    }
    try {
      return method.invoke(target, arguments);
    } catch (ReflectiveOperationException e) {
      if (e.getCause() != null) {
        Throwables.throwIfUnchecked(e.getCause());
      }
      throw new IllegalStateException("Cannot call " + method, e);
    }
  }
}
