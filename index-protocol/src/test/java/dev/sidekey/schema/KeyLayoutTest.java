package dev.sidekey.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyLayoutTest {
  /** The vectors of docs/row-keys.md. The hashes were computed with Python's mmh3. */
  @ParameterizedTest
  @CsvSource({
    "hash, a, \\xB2a",
    "hash, hello, \\x47hello",
    "hash, ORD0000000001, \\xDEORD0000000001",
    "hash, Z\\xC3\\xBCrich, \\x51Z\\xC3\\xBCrich",
    "hash, \\x00\\xFF, \\x94\\x00\\xFF",
    "hash-prefix:5, hello-world, \\x47hello-world",
    "hash-prefix:5, hello, \\x47hello",
    "hash-prefix:5, a, \\xB2a",
    "reverse, ORD0123, 3210DRO",
    "reverse, Z\\xC3\\xBC, \\xBC\\xC3Z",
    "reverse:binary, \\x00\\x01\\xFF, \\xFF\\x01\\x00",
    "random-salt:1, a, \\x00a",
    "plain, a, a"
  })
  void storedKeysStayAsTheyAre(String name, String keyText, String storedText) {
    KeyLayout layout = KeyLayout.parse(name);
    byte[] key = Bytes.toBytesBinary(keyText);
    byte[] stored = Bytes.toBytesBinary(storedText);

    assertThat(layout.name()).isEqualTo(name);
    assertThat(layout.storedKey(key)).isEqualTo(stored);
    assertThat(layout.applicationKey(stored)).isEqualTo(key);
    assertThat(layout.accepts(stored)).isTrue();
    assertThat(layout.accepts(key)).isEqualTo(layout.bucketCount() == 0);
  }

  @Test
  void aSaltedTableHasABucketForEachRegion() {
    KeyLayout layout = KeyLayout.parse(KeyLayout.randomSalt().regions(3).name());

    assertThat(layout.splitKeys()).isDeepEqualTo(new byte[][] {{1}, {2}});
    assertThat(layout.accepts(new byte[] {2, 'a'})).isTrue();
    assertThat(layout.accepts(new byte[] {3, 'a'})).isFalse();
    assertThat(layout.accepts(new byte[] {-1, 'a'})).isFalse();
  }

  @Test
  void regionsDivideTheStoredKeysEvenly() {
    assertThat(KeyLayout.hash().regions(3).splitKeys())
        .isDeepEqualTo(new byte[][] {{85}, {(byte) 170}});
    assertThat(Arrays.stream(KeyLayout.reverse().regions(3).splitKeys()).map(Bytes::toString))
        .containsExactly("333333", "666666");
    assertThat(KeyLayout.plain().splitKeys()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "hash-prefix, hash-prefix:N",
    "hash-prefix:x, hash-prefix:N",
    "hash-prefix:0, 1 to 32766 bytes",
    "random-salt:257, 1 to 256",
    "hash:3, Unknown key layout 'hash:3'",
    "7, Unknown key layout"
  })
  void badNamesAreExplained(String name, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> KeyLayout.parse(name))
        .withMessageContaining(message);
  }

  /** Under hash-prefix:12 the keys form 100,000 groups of ten. */
  @ParameterizedTest
  @CsvSource({
    "hash, text",
    "hash, binary",
    "hash-prefix:12, text",
    "reverse, text",
    "reverse:binary, binary",
    "random-salt, text"
  })
  void aMillionSequentialKeysLandWithinFivePercentOfEven(String name, String counter) {
    int keys = 1_000_000;
    for (int regions : new int[] {10, 16}) {
      KeyLayout layout = KeyLayout.parse(name).regions(regions);
      byte[][] splits = layout.splitKeys();
      int[] rows = new int[regions];
      for (long i = 0; i < keys; i++) {
        byte[] key =
            counter.equals("binary")
                ? Bytes.toBytes(i)
                : Bytes.toBytes("ORD" + Long.toString(10_000_000_000L + i).substring(1));
        int found = Arrays.binarySearch(splits, layout.storedKey(key), Arrays::compareUnsigned);
        rows[Math.abs(found + 1)]++;
      }
      double worst =
          Arrays.stream(rows)
              .mapToDouble(n -> Math.abs(1.0 * n * regions / keys - 1))
              .max()
              .orElseThrow();
      System.out.printf("%s, %s keys, %d regions: %.2f%%%n", name, counter, regions, 100 * worst);
      assertThat(worst).as("rows in each region: %s", Arrays.toString(rows)).isLessThan(0.05);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "hash", "hash-prefix:2", "reverse", "random-salt:5"})
  void storedRangesHoldEveryKeyOfTheApplicationsRanges(String name) {
    KeyLayout layout = KeyLayout.parse(name);
    Random random = new Random(7);
    for (int round = 0; round < 300; round++) {
      List<ByteRange> ranges = new ArrayList<>();
      for (int i = random.nextInt(round % 10 == 0 ? 60 : 3); i >= 0; i--) {
        byte[] from = shortKey(random);
        ranges.add(
            switch (random.nextInt(round % 10 == 0 ? 2 : 4)) {
              case 0 -> ByteRange.only(from);
              case 1 -> ByteRange.startingWith(from);
              case 2 -> new ByteRange(from, shortKey(random));
              default -> new ByteRange(from, new byte[0]);
            });
      }
      ByteRanges keys = ByteRanges.of(ranges);
      ByteRanges stored = layout.storedRanges(keys);
      for (int i = 0; i < 200; i++) {
        byte[] key = shortKey(random);
        if (keys.contains(key)) {
          assertThat(stored.contains(layout.storedKey(key)))
              .as("%s in %s", Bytes.toStringBinary(key), keys)
              .isTrue();
        }
      }
    }
  }

  private static byte[] shortKey(Random random) {
    byte[] key = new byte[1 + random.nextInt(4)];
    for (int i = 0; i < key.length; i++) {
      key[i] = (byte) (random.nextInt(4) - 2);
    }
    return key;
  }

  @Test
  void storedRangesAreTightWhereTheLayoutAllows() {
    ByteRanges hello = ByteRanges.of(ByteRange.only(Bytes.toBytes("hello")));
    ByteRanges group = ByteRanges.of(ByteRange.startingWith(Bytes.toBytes("hello")));

    assertThat(KeyLayout.hash().storedRanges(hello)).hasToString("[[Ghello, Ghello\\x00)]");
    assertThat(KeyLayout.reverse().storedRanges(hello)).hasToString("[[olleh, olleh\\x00)]");
    assertThat(KeyLayout.hashPrefix(9).storedRanges(hello)).hasToString("[[Ghello, Ghello\\x00)]");
    assertThat(KeyLayout.hashPrefix(5).storedRanges(group)).hasToString("[[Ghello, Ghellp)]");
    assertThat(KeyLayout.hashPrefix(6).storedRanges(group).list()).hasSize(256);
    assertThat(KeyLayout.randomSalt().storedRanges(hello).list()).hasSize(16);
    assertThat(KeyLayout.reverse().storedRanges(ByteRanges.NONE)).isEqualTo(ByteRanges.NONE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "hash", "hash-prefix:2", "reverse", "random-salt:5"})
  void manyKeysAreWidenedToABoundedNumberOfRanges(String name) {
    KeyLayout layout = KeyLayout.parse(name);
    List<byte[]> keys = IntStream.range(0, 10_000).mapToObj(i -> Bytes.toBytes(i * 7919)).toList();

    ByteRanges stored =
        layout.storedRanges(ByteRanges.of(keys.stream().map(ByteRange::only).toList()));

    assertThat(stored.list()).hasSizeBetween(1000, StoredRanges.MAX_RANGES);
    assertThat(keys).allMatch(key -> stored.contains(layout.storedKey(key)));
  }
}
