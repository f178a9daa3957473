package dev.sidekey.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import org.junit.jupiter.api.Test;

class CapacityTest {
  private static final long HEAP_BYTES = 2L << 30;

  @Test
  void lowFileDescriptorLimitDeterminesTheCapacity() {
    assertThatIOException()
        .isThrownBy(() -> Capacity.of(HEAP_BYTES, 1024).checkAddition("orders", 500, 32))
        .withMessageContainingAll("orders", "At most 512", "1024 open files", "ulimit -n");
  }

  @Test
  void unknownFileDescriptorLimitIsIgnored() {
    assertThat(Capacity.of(HEAP_BYTES, -1).maxStoreCount()).isEqualTo(8192);
  }
}
