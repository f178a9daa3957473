package dev.sidekey.server.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.bytes.ByteRange;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class KeyspaceTest {
  @Test
  void everyEntryLiesInItsRegionUnlessThereIsNoRoom() {
    Random random = new Random(1);
    int withoutRoom = 0;
    for (int round = 0; round < 5000; round++) {
      byte[] start = mostlyZeros(random);
      ByteRange region =
          new ByteRange(
              start, Bytes.add(random.nextBoolean() ? start : new byte[0], mostlyZeros(random)));
      byte[] anchor = region.endsAfter(start) ? Keyspace.newAnchor(region) : null;
      if (anchor != null && anchor.length == 0) {
        withoutRoom++;
        assertThat(region.to()).isEqualTo(Arrays.copyOf(start, region.to().length));
      } else if (anchor != null) {
        assertThat(List.of(Keyspace.headerRow(region), anchor, ByteRange.afterPrefix(anchor)))
            .as("%s", region)
            .allMatch(region::contains);
      }
    }
    assertThat(withoutRoom).isPositive();
  }

  private static byte[] mostlyZeros(Random random) {
    byte[] key = new byte[random.nextInt(20)];
    for (int i = 0; i < key.length; i++) {
      key[i] = (byte) (random.nextInt(10) == 0 ? random.nextInt(3) - 1 : 0);
    }
    return key;
  }
}
