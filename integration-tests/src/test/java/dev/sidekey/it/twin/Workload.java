package dev.sidekey.it.twin;

import dev.sidekey.it.Dice;

/** Random reads and writes on a pair of tables. */
final class Workload {
  private final TablePair tables;
  private final Dice dice;
  private int successCount;
  private int failureCount;

  Workload(TablePair tables, Dice dice) {
    this.tables = tables;
    this.dice = dice;
  }

  void loadRows() throws Exception {
    tables.assertSameSuccess(new WriteGenerator(dice).createLoad());
  }

  void runOperations(int operationCount) throws Exception {
    for (int i = 0; i < operationCount; i++) {
      Operation operation =
          dice.oneIn(2)
              ? new WriteGenerator(dice).createWrite()
              : new ReadGenerator(dice).createRead();
      if (tables.assertSameOutcome(operation).failure() == null) {
        successCount++;
      } else {
        failureCount++;
      }
    }
    tables.awaitIdle();
  }

  /** How many operations returned on both tables. */
  int getSuccessCount() {
    return successCount;
  }

  /** How many operations threw on both tables. */
  int getFailureCount() {
    return failureCount;
  }
}
