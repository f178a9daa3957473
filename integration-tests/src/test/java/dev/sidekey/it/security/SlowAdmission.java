package dev.sidekey.it.security;

import dev.sidekey.it.Cluster;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.util.Threads;

/** Delays the check of admin rights, so that a call has used up its time when its work begins. */
public final class SlowAdmission implements RegionCoprocessor, RegionObserver {
  private static final String MILLIS = "test.admission.millis";

  static void addTo(Cluster cluster, TableName table, Duration delay) throws IOException {
    cluster
        .admin()
        .modifyTable(
            TableDescriptorBuilder.newBuilder(cluster.admin().getDescriptor(table))
                .setCoprocessor(SlowAdmission.class.getName())
                .setValue(MILLIS, Long.toString(delay.toMillis()))
                .build());
  }

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  public void preFlush(
      ObserverContext<RegionCoprocessorEnvironment> context, FlushLifeCycleTracker tracker) {
    if (context.getCaller().isPresent()) {
      Threads.sleep(context.getEnvironment().getConfiguration().getLong(MILLIS, 0));
    }
  }
}
