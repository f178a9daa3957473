package dev.sidekey.client.table;

import java.util.Map;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.BufferedMutatorParams;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Reads and copies the properties that older HBase clients lack. On such a client a copy does
 * nothing, and a read returns the value for "not set".
 */
final class VersionedProperties {
  private static final int UNSET = -1;

  // Query metrics: from HBase 2.6.3.
  private static final Property RESULT_METRICS = findMetricsProperty(Result.class);
  private static final Property CHECK_AND_MUTATE_RESULT_METRICS =
      findMetricsProperty(CheckAndMutateResult.class);
  private static final Property GET_METRICS_ENABLED =
      new Property(
          OptionalMethod.find(Get.class, "isQueryMetricsEnabled"),
          OptionalMethod.find(Get.class, "setQueryMetricsEnabled"));
  private static final Property CHECK_AND_MUTATE_METRICS_ENABLED =
      new Property(
          OptionalMethod.find(CheckAndMutate.class, "isQueryMetricsEnabled"),
          OptionalMethod.find(CheckAndMutate.Builder.class, "queryMetricsEnabled"));

  // Request attributes: on tables from HBase 2.6.0, on mutators from 2.6.1.
  private static final OptionalMethod TABLE_ATTRIBUTES =
      OptionalMethod.find(Table.class, "getRequestAttributes");
  private static final OptionalMethod MUTATOR_ATTRIBUTES =
      OptionalMethod.find(BufferedMutator.class, "getRequestAttributes");
  private static final OptionalMethod PARAMS_ATTRIBUTES =
      OptionalMethod.find(BufferedMutatorParams.class, "getRequestAttributes");
  private static final OptionalMethod SET_ATTRIBUTE =
      OptionalMethod.find(TableBuilder.class, "setRequestAttribute");

  // The limit on buffered mutations: absent from HBase 2.6.0 to 2.6.2.
  private static final OptionalMethod MUTATOR_MAX_MUTATIONS =
      OptionalMethod.find(BufferedMutator.class, "getMaxMutations");
  private static final OptionalMethod PARAMS_MAX_MUTATIONS =
      OptionalMethod.find(BufferedMutatorParams.class, "getMaxMutations");

  private record Property(OptionalMethod getter, OptionalMethod setter) {
    void copyValue(Object source, Object target) {
      Object value = getter.invoke(source);
      if (value != null) {
        setter.invoke(target, value);
      }
    }
  }

  private VersionedProperties() {}

  static void copyMetrics(Result source, Result target) {
    RESULT_METRICS.copyValue(source, target);
  }

  static void copyMetrics(CheckAndMutateResult source, CheckAndMutateResult target) {
    CHECK_AND_MUTATE_RESULT_METRICS.copyValue(source, target);
  }

  static void copyMetricsEnabled(Get source, Get target) {
    GET_METRICS_ENABLED.copyValue(source, target);
  }

  static void copyMetricsEnabled(CheckAndMutate source, CheckAndMutate.Builder target) {
    CHECK_AND_MUTATE_METRICS_ENABLED.copyValue(source, target);
  }

  static Map<String, byte[]> getRequestAttributes(Table table) {
    return toAttributes(TABLE_ATTRIBUTES.invoke(table));
  }

  static Map<String, byte[]> getRequestAttributes(BufferedMutator mutator) {
    return toAttributes(MUTATOR_ATTRIBUTES.invoke(mutator));
  }

  static void copyRequestAttributes(BufferedMutatorParams source, TableBuilder target) {
    toAttributes(PARAMS_ATTRIBUTES.invoke(source))
        .forEach((key, value) -> SET_ATTRIBUTE.invoke(target, key, value));
  }

  /** Returns a negative number if no limit is set. */
  static int getMaxMutations(BufferedMutator mutator) {
    return MUTATOR_MAX_MUTATIONS.invoke(mutator) instanceof Integer limit ? limit : UNSET;
  }

  /** Returns a negative number if no limit is set. */
  static int getMaxMutations(BufferedMutatorParams params) {
    return PARAMS_MAX_MUTATIONS.invoke(params) instanceof Integer limit ? limit : UNSET;
  }

  private static Property findMetricsProperty(Class<?> owner) {
    return new Property(
        OptionalMethod.find(owner, "getMetrics"), OptionalMethod.find(owner, "setMetrics"));
  }

  @SuppressWarnings("unchecked") // every getRequestAttributes declares this type
  private static Map<String, byte[]> toAttributes(@Nullable Object attributes) {
    return attributes == null ? Map.of() : (Map<String, byte[]>) attributes;
  }
}
