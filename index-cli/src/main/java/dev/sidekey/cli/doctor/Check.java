package dev.sidekey.cli.doctor;

import java.util.Locale;

/** What the doctor looks at, in the order of its report. */
public enum Check {
  ZOOKEEPER,
  ROOTDIR,
  HDFS,
  MASTER,
  CLOCKS,
  JAR,
  PERMISSIONS,
  TABLE_STATE,
  REGIONS,
  ATTRIBUTES,
  REPLICATION,
  FAMILIES,
  KEY_SIZE,
  LOAD;

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  Finding fault(String cause, String remedy) {
    return new Finding(this, Finding.Severity.FAULT, cause, remedy);
  }

  Finding warning(String cause, String remedy) {
    return new Finding(this, Finding.Severity.WARNING, cause, remedy);
  }

  Finding skipped(String cause, String remedy) {
    return new Finding(this, Finding.Severity.SKIPPED, cause, remedy);
  }
}
