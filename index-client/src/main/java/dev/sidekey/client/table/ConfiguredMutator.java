package dev.sidekey.client.table;

import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutator;

/** A mutator whose settings are those of one of HBase's own. */
abstract class ConfiguredMutator implements BufferedMutator {
  abstract BufferedMutator settings();

  @Override
  public TableName getName() {
    return settings().getName();
  }

  @Override
  public Configuration getConfiguration() {
    return settings().getConfiguration();
  }

  @Override
  public long getWriteBufferPeriodicFlushTimeoutMs() {
    return settings().getWriteBufferPeriodicFlushTimeoutMs();
  }

  @Override
  public long getWriteBufferPeriodicFlushTimerTickMs() {
    return settings().getWriteBufferPeriodicFlushTimerTickMs();
  }

  @Override
  public long getWriteBufferSize() {
    return settings().getWriteBufferSize();
  }

  @Override
  public int getMaxMutations() {
    return VersionedProperties.getMaxMutations(settings());
  }

  @Override
  public Map<String, byte[]> getRequestAttributes() {
    return VersionedProperties.getRequestAttributes(settings());
  }
}
