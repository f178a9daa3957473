package dev.sidekey.server.hbase;

import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.regionserver.OperationStatus;

/** The rest of the batch that a mini-batch was cut from. */
public final class MiniBatches {
  private static final PrivateField STATUSES =
      new PrivateField(
          MiniBatchOperationInProgress.class, "retCodeDetails", OperationStatus[].class);

  private MiniBatches() {}

  public static int getFirstIndex(MiniBatchOperationInProgress<?> batch) {
    return batch.getLastIndexExclusive() - batch.size();
  }

  public static boolean isLast(MiniBatchOperationInProgress<?> batch) {
    return batch.getLastIndexExclusive() == getStatuses(batch).length;
  }

  /**
   * Fails the pending operations of {@code batch} and of all later mini-batches, each with a status
   * that makes the client retry it. An exception would make it repeat the written ones too.
   */
  public static void refuseRemaining(MiniBatchOperationInProgress<?> batch, String message) {
    OperationStatus[] statuses = getStatuses(batch);
    for (int i = getFirstIndex(batch); i < statuses.length; i++) {
      if (statuses[i].getOperationStatusCode() == HConstants.OperationStatusCode.NOT_RUN) {
        statuses[i] = new OperationStatus(HConstants.OperationStatusCode.STORE_TOO_BUSY, message);
      }
    }
  }

  private static OperationStatus[] getStatuses(MiniBatchOperationInProgress<?> batch) {
    return (OperationStatus[]) STATUSES.get(batch);
  }
}
