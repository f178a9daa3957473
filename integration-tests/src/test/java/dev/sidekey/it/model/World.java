package dev.sidekey.it.model;

import dev.sidekey.it.Cluster;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.hadoop.hbase.TableName;

/**
 * What the threads of a run share.
 *
 * @param writing writers hold its read lock; its write lock makes them pause
 */
record World(
    Cluster cluster,
    TableName table,
    Ledger ledger,
    ReadWriteLock writing,
    Totals operations,
    Totals faults,
    Totals checks) {
  World(Cluster cluster, TableName table) {
    this(
        cluster,
        table,
        new Ledger(),
        new ReentrantReadWriteLock(true),
        new Totals(),
        new Totals(),
        new Totals());
  }
}
