package dev.sidekey.schema;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import dev.sidekey.bytes.ByteRange;
import dev.sidekey.bytes.ByteRanges;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * How an application's row keys are stored, and how a new table is pre-split. If in doubt, choose
 * {@link #hash}. These are stored formats:
 *
 * <pre>
 * plain           the key
 * hash            the lowest byte of MurmurHash3 (x86, 32 bits, seed 0) of the key, then the key
 * hash-prefix:N   the same, but only the key's first N bytes are hashed; a shorter key whole
 * reverse         the key's bytes, last first
 * random-salt:N   any byte below N, then the key
 * </pre>
 *
 * @param kind the way in which keys are stored
 * @param prefixLength how many bytes {@link #hashPrefix} hashes; 0 in other layouts
 * @param regionCount how many regions a new table starts with
 */
public record KeyLayout(Kind kind, int prefixLength, int regionCount) {
  private static final int BYTE_VALUES = 256;
  private static final int DEFAULT_REGIONS = 16;
  private static final int MAX_KEY_BYTES = Short.MAX_VALUE - 1;

  /** The ways to store a key. */
  public enum Kind {
    PLAIN,
    HASH,
    HASH_PREFIX,
    REVERSE,
    /** Stored as {@link #REVERSE} is; only the pre-split differs. */
    REVERSE_BINARY,
    RANDOM_SALT
  }

  public KeyLayout {
    checkArgument(
        regionCount >= 1 && regionCount <= BYTE_VALUES,
        "A table starts with 1 to %s regions, not %s",
        BYTE_VALUES,
        regionCount);
    if (kind == Kind.HASH_PREFIX) {
      checkArgument(
          prefixLength >= 1 && prefixLength <= MAX_KEY_BYTES,
          "hash-prefix hashes 1 to %s bytes, not %s",
          MAX_KEY_BYTES,
          prefixLength);
    } else {
      checkArgument(prefixLength == 0, "Only hash-prefix has a prefix length");
    }
  }

  /** Spreads any keys evenly, and keeps a {@code Get} to one call. */
  public static KeyLayout hash() {
    return new KeyLayout(Kind.HASH, 0, DEFAULT_REGIONS);
  }

  /** Keeps together the keys that share their first {@code bytes}, and spreads those groups. */
  public static KeyLayout hashPrefix(int bytes) {
    return new KeyLayout(Kind.HASH_PREFIX, bytes, DEFAULT_REGIONS);
  }

  /** For keys that end in a counter in decimal digits. Such a table cannot be scanned in order. */
  public static KeyLayout reverse() {
    return new KeyLayout(Kind.REVERSE, 0, DEFAULT_REGIONS);
  }

  /** Like {@link #reverse}, for a counter as {@code Bytes.toBytes(long)} writes it. */
  public static KeyLayout reverseBinary() {
    return new KeyLayout(Kind.REVERSE_BINARY, 0, DEFAULT_REGIONS);
  }

  /**
   * Puts each new row into a random bucket, of which there is one for each initial region. Every
   * operation asks them all, so keep them few.
   */
  public static KeyLayout randomSalt() {
    return new KeyLayout(Kind.RANDOM_SALT, 0, DEFAULT_REGIONS);
  }

  /** Keys as the application gives them. Regions divide the values of the first byte evenly. */
  public static KeyLayout plain() {
    return new KeyLayout(Kind.PLAIN, 0, 1);
  }

  /** Reads what {@link #name} writes; {@code random-salt} may lack its number. */
  public static KeyLayout parse(String name) {
    return switch (name) {
      case "hash" -> hash();
      case "plain" -> plain();
      case "reverse" -> reverse();
      case "reverse:binary" -> reverseBinary();
      case "random-salt" -> randomSalt();
      default -> parseNumbered(name);
    };
  }

  private static KeyLayout parseNumbered(String name) {
    int numberAt = name.indexOf(':') + 1;
    Integer number = Ints.tryParse(name.substring(numberAt));
    if (number != null && name.startsWith("hash-prefix:")) {
      return hashPrefix(number);
    } else if (number != null && name.startsWith("random-salt:")) {
      return randomSalt().regions(number);
    }
    throw new IllegalArgumentException(
        "Unknown key layout '"
            + name
            + "'; the layouts are hash, hash-prefix:N (N bytes), reverse, reverse:binary,"
            + " random-salt and plain");
  }

  /** The same layout with another number of initial regions, from 1 to 256. */
  public KeyLayout regions(int count) {
    return new KeyLayout(kind, prefixLength, count);
  }

  /** What a table's descriptor records, such as {@code hash-prefix:8}. */
  public String name() {
    return switch (kind) {
      case PLAIN -> "plain";
      case HASH -> "hash";
      case HASH_PREFIX -> "hash-prefix:" + prefixLength;
      case REVERSE -> "reverse";
      case REVERSE_BINARY -> "reverse:binary";
      case RANDOM_SALT -> "random-salt:" + regionCount;
    };
  }

  /**
   * The key under which HBase holds the application's {@code key}. Under {@link #randomSalt} it is
   * one that a new row may take, and differs from call to call.
   */
  public byte[] storedKey(byte[] key) {
    return switch (kind) {
      case PLAIN -> key;
      case HASH, HASH_PREFIX -> inBucket(hashOf(key, 0), key);
      case REVERSE, REVERSE_BINARY -> reversed(key);
      case RANDOM_SALT -> inBucket(ThreadLocalRandom.current().nextInt(regionCount), key);
    };
  }

  /** Undoes {@link #storedKey}. One too short to hold a key, as a bulk load may leave, stays. */
  public byte[] applicationKey(byte[] stored) {
    return switch (kind) {
      case PLAIN -> stored;
      case REVERSE, REVERSE_BINARY -> reversed(stored);
      case HASH, HASH_PREFIX, RANDOM_SALT ->
          stored.length > 1 ? Arrays.copyOfRange(stored, 1, stored.length) : stored;
    };
  }

  /** Whether some application key is stored as {@code stored}. */
  public boolean accepts(byte[] stored) {
    return switch (kind) {
      case PLAIN, REVERSE, REVERSE_BINARY -> true;
      case HASH, HASH_PREFIX -> stored.length > 1 && (stored[0] & 0xFF) == hashOf(stored, 1);
      case RANDOM_SALT -> stored.length > 1 && (stored[0] & 0xFF) < regionCount;
    };
  }

  /** The start keys of a new table's regions after the first. */
  public byte[][] splitKeys() {
    return IntStream.range(1, regionCount).mapToObj(this::startKey).toArray(byte[][]::new);
  }

  private byte[] startKey(int region) {
    return kind == Kind.REVERSE
        ? Bytes.toBytes(String.format(Locale.ROOT, "%06d", region * 1_000_000 / regionCount))
        : new byte[] {
          (byte) (kind == Kind.RANDOM_SALT ? region : region * BYTE_VALUES / regionCount)
        };
  }

  /**
   * Stored keys that include those of every row with one of these keys, and perhaps others. There
   * are at most 4,096 ranges.
   */
  @Internal
  public ByteRanges storedRanges(ByteRanges applicationKeys) {
    return StoredRanges.of(this, applicationKeys);
  }

  /** How many values the byte before a key may have; 0 if the layout has no such byte. */
  @Internal
  public int bucketCount() {
    return switch (kind) {
      case PLAIN, REVERSE, REVERSE_BINARY -> 0;
      case HASH, HASH_PREFIX -> BYTE_VALUES;
      case RANDOM_SALT -> regionCount;
    };
  }

  /** The buckets that may hold one of these application keys: one, or all. */
  @Internal
  public int[] buckets(ByteRange keys) {
    boolean oneHash =
        (kind == Kind.HASH && keys.isSingleValue())
            || (kind == Kind.HASH_PREFIX && (keys.isSingleValue() || sharePrefix(keys)));
    return oneHash
        ? new int[] {hashOf(keys.from(), 0)}
        : IntStream.range(0, bucketCount()).toArray();
  }

  @Internal
  public static byte[] inBucket(int bucket, byte[] key) {
    return Bytes.add(new byte[] {(byte) bucket}, key);
  }

  private boolean sharePrefix(ByteRange keys) {
    return keys.from().length >= prefixLength
        && keys.equals(
            keys.intersect(ByteRange.startingWith(Arrays.copyOf(keys.from(), prefixLength))));
  }

  private int hashOf(byte[] bytes, int keyStart) {
    int length = bytes.length - keyStart;
    int hashed = kind == Kind.HASH_PREFIX ? Math.min(length, prefixLength) : length;
    return Hashing.murmur3_32_fixed().hashBytes(bytes, keyStart, hashed).asInt() & 0xFF;
  }

  private static byte[] reversed(byte[] key) {
    byte[] copy = key.clone();
    com.google.common.primitives.Bytes.reverse(copy);
    return copy;
  }
}
