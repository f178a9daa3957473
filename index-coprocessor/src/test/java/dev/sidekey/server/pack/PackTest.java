package dev.sidekey.server.pack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sidekey.bytes.ByteRange;
import dev.sidekey.schema.RefusedException;
import dev.sidekey.server.entry.Entry;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class PackTest {
  /** Keys of one shape, free text, and arbitrary bytes, so that both codecs are used. */
  private static final List<Function<Random, byte[]>> SHAPES =
      List.of(
          random -> Bytes.toBytes("ORD%010d".formatted(random.nextInt(1_000_000))),
          random -> Bytes.toBytes(HexFormat.of().toHexDigits(random.nextLong()).repeat(2)),
          random -> Bytes.toBytes("v" + random.nextInt(5)),
          random -> Bytes.toBytes(Long.toString(random.nextLong() >> random.nextInt(64))),
          random -> bytes(random, 1 + random.nextInt(3)),
          random -> bytes(random, 1 + random.nextInt(300)));

  @Test
  void returnsWhatWasPackedAndRanksLikeASortedList() throws IOException {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      List<Entry> entries = entries(random);
      Pack pack = decode(Pack.encode(entries));

      assertThat(IntStream.range(0, pack.size()).mapToObj(pack::get).map(PackTest::text))
          .as("seed %d", seed)
          .containsExactlyElementsOf(entries.stream().map(PackTest::text).toList());
      assertThat(pack.isPlain())
          .isEqualTo(entries.stream().allMatch(entry -> entry.payload().length == 0));
      for (Entry key :
          Stream.concat(entries.stream().limit(20), entries(random).stream().limit(20)).toList()) {
        for (byte[] row : List.of(key.row(), Entry.PLAIN, ByteRange.justAfter(key.row()))) {
          assertThat((long) pack.rank(key.values(), row))
              .as("seed %d", seed)
              .isEqualTo(
                  entries.stream().filter(entry -> entry.compareTo(key.values(), row) < 0).count());
        }
      }
    }
  }

  @Test
  void refusesDamagedBytes() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      byte[] whole = Pack.encode(entries(random));
      byte[] damaged =
          round % 2 == 0 ? whole.clone() : Arrays.copyOf(whole, random.nextInt(whole.length));
      if (damaged.length == whole.length) {
        damaged[random.nextInt(damaged.length)] ^= (byte) (1 + random.nextInt(255));
      }
      assertThatThrownBy(() -> decode(damaged))
          .isInstanceOfSatisfying(
              RefusedException.class,
              refusal -> assertThat(refusal.reason()).isEqualTo(RefusedException.Reason.DAMAGED));
    }
  }

  /** Damage that the checksum misses cannot be told, but must not exhaust the heap. */
  @Test
  void allocatesLittleForBytesWithAForgedChecksum() {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    Random random = new Random(2);
    for (int round = 0; round < 3000; round++) {
      byte[] bytes = Pack.encode(entries(random));
      int at = 5 + random.nextInt(Math.min(bytes.length - 5, 1 << random.nextInt(12)));
      Arrays.fill(bytes, at, Math.min(bytes.length, at + 1 + random.nextInt(4)), (byte) -1);
      CRC32C checksum = new CRC32C();
      checksum.update(bytes, 4, bytes.length - 4);
      Bytes.putInt(bytes, 0, (int) checksum.getValue());
      long before = threads.getCurrentThreadAllocatedBytes();

      Throwable failure =
          catchThrowable(() -> {
            Pack pack = decode(bytes);
            IntStream.range(0, pack.size()).forEach(pack::get);
          });

      assertThat(failure instanceof Error).as("%s", failure).isFalse();
      assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(4 << 20);
    }
  }

  @Test
  void storesKeysOfOneShapeInLittleMoreThanTheirInformation() {
    Random random = new Random(1);
    List<Entry> entries =
        Stream.generate(
                () -> new Entry(Bytes.toBytes("Lyon"), SHAPES.get(0).apply(random), Entry.PLAIN))
            .limit(Pack.MAX_ENTRIES)
            .sorted()
            .toList();

    assertThat(Pack.encode(entries).length).isLessThan(3 * Pack.MAX_ENTRIES);
  }

  @Test
  void readsFormatOne() throws IOException {
    Pack pack =
        decode(
            HexFormat.of()
                .parseHex(
                    "4e9c7cc90128140114010401770101320101310201310a010001feff0f01ffff0f50010701730101"
                        + "700101780101320201310a01310a01310a000b00288112de40895c78632028698a5c2ec39bf01868"
                        + "4550aa93a67e45ae84b96c6a78eb9cf0cec7c0185a718fa02ca63a1f4ad3acfa75b40e0101020001"
                        + "020100018000000000"));

    assertThat(IntStream.range(0, pack.size()).mapToObj(pack::get).map(PackTest::text))
        .containsExactlyElementsOf(pinned().stream().map(PackTest::text).toList());
  }

  private static List<Entry> pinned() {
    return IntStream.range(0, 40)
        .mapToObj(i ->
            new Entry(
                Bytes.toBytes("v" + (100 + i / 2)),
                Bytes.toBytes("row" + (1000 + 37 * i)),
                i == 7 ? new byte[] {2} : Entry.PLAIN))
        .toList();
  }

  private static List<Entry> entries(Random random) {
    Function<Random, byte[]> values = SHAPES.get(random.nextInt(SHAPES.size()));
    Function<Random, byte[]> rows = SHAPES.get(random.nextInt(SHAPES.size()));
    boolean payloads = random.nextInt(3) == 0;
    Set<Entry> entries = new TreeSet<>();
    for (int count = 1 + random.nextInt(Pack.MAX_ENTRIES); count > 0; count--) {
      entries.add(
          new Entry(
              values.apply(random),
              rows.apply(random),
              payloads ? bytes(random, random.nextInt(4)) : Entry.PLAIN));
    }
    return List.copyOf(entries);
  }

  private static byte[] bytes(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private static Pack decode(byte[] value) throws IOException {
    return Pack.decode(new KeyValue(Bytes.toBytes("row"), null, null, 1L, value));
  }

  private static String text(Entry entry) {
    return Stream.of(entry.values(), entry.row(), entry.payload())
        .map(Bytes::toStringBinary)
        .collect(Collectors.joining(" | "));
  }
}
