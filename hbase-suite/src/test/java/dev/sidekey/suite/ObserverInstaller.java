package dev.sidekey.suite;

import static org.apache.hadoop.hbase.coprocessor.CoprocessorHost.MASTER_COPROCESSOR_CONF_KEY;

import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.master.MasterServices;
import org.apache.hadoop.hbase.master.MetricsMaster;
import org.apache.hadoop.hbase.procedure.MasterProcedureManager;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.access.AccessChecker;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos.ProcedureDescription;

/**
 * Appends {@link AttachingObserver} to a master's coprocessors.
 *
 * <p>Some tests overwrite the list of coprocessors and others the master's class, so hbase-site.xml
 * can set neither. A master initializes its procedure managers just before it reads that list.
 */
public final class ObserverInstaller extends MasterProcedureManager {
  @Override
  public void initialize(MasterServices master, MetricsMaster metrics) {
    Configuration configuration = master.getConfiguration();
    Set<String> classNames =
        new LinkedHashSet<>(configuration.getTrimmedStringCollection(MASTER_COPROCESSOR_CONF_KEY));
    classNames.add(AttachingObserver.class.getName());
    configuration.setStrings(MASTER_COPROCESSOR_CONF_KEY, classNames.toArray(String[]::new));
  }

  @Override
  public String getProcedureSignature() {
    return ObserverInstaller.class.getName();
  }

  @Override
  public void checkPermissions(ProcedureDescription procedure, AccessChecker checker, User user) {}

  @Override
  public boolean isProcedureDone(ProcedureDescription procedure) {
    return true;
  }

  @Override
  public void stop(String reason) {}

  @Override
  public boolean isStopped() {
    return false;
  }
}
