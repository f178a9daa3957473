package dev.sidekey.bench.workloads;

import dev.sidekey.bench.systems.ElasticsearchStore;
import dev.sidekey.bench.systems.OrderStore;
import dev.sidekey.bench.systems.SidekeyStore;
import java.util.List;

/**
 * The size of the indexes when keys are 32 random hex digits, which no layout can compress much.
 */
public record RandomKeyWorkload(Stage stage) {
  private static final String NAME = "size-random-keys";

  public void run() throws Exception {
    for (String system : List.of(SidekeyStore.SYSTEM, ElasticsearchStore.SYSTEM)) {
      if (stage.report().wants(NAME) && stage.contestants().wants(system)) {
        try (OrderStore store = stage.contestants().create(system, Stage.ALL_INDEXES)) {
          stage.load(store, stage.orders().withRandomKeys());
          store.compact();
          stage.report().add(NAME, system, store.indexBytes() / 1e6, "MB");
        }
      }
    }
  }
}
