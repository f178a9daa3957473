package dev.sidekey.it.limits;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.util.Bytes;

/** Damages bytes blindly, or one field of a protobuf message while the rest stays well-formed. */
record Mutator(Random random) {
  private static final long[] NUMBERS = {
    0, 1, 2, 5, 127, Integer.MAX_VALUE, 1L << 31, -1, Long.MIN_VALUE
  };
  private static final byte[] HUGE_LENGTH = {-1, -1, -1, -1, 7};

  byte[] bytes(byte[] whole) {
    int at = random.nextInt(whole.length + 1);
    byte[] noise = new byte[random.nextInt(1, 5)];
    random.nextBytes(noise);
    byte[] head = Bytes.head(whole, at);
    byte[] tail = Bytes.tail(whole, whole.length - at);
    return switch (random.nextInt(5)) {
      case 0 -> head;
      case 1 -> Bytes.add(head, noise, tail);
      case 2 -> Bytes.add(head, HUGE_LENGTH, tail);
      case 3 ->
          Bytes.add(
              head,
              new byte[] {(byte) random.nextInt(3)},
              Bytes.tail(tail, Math.max(0, tail.length - 1)));
      default -> Bytes.add(head, noise, Bytes.tail(tail, Math.max(0, tail.length - noise.length)));
    };
  }

  byte[] message(byte[] whole) {
    UnknownFieldSet fields;
    try {
      fields = UnknownFieldSet.parseFrom(whole);
    } catch (InvalidProtocolBufferException notAMessage) {
      return bytes(whole);
    }
    if (fields.asMap().isEmpty() || random.nextInt(12) == 0) {
      return bytes(whole);
    }
    // Larger fields are picked more often, as there is more inside them.
    List<Integer> numbers = new ArrayList<>();
    fields
        .asMap()
        .forEach((number, field) ->
            numbers.addAll(Collections.nCopies(1 + field.getSerializedSize(number) / 8, number)));
    int picked = numbers.get(random.nextInt(numbers.size()));
    UnknownFieldSet.Builder changed = UnknownFieldSet.newBuilder();
    fields
        .asMap()
        .forEach(
            (number, field) -> changed.addField(number, number == picked ? field(field) : field));
    return changed.build().toByteArray();
  }

  private UnknownFieldSet.Field field(UnknownFieldSet.Field field) {
    UnknownFieldSet.Field.Builder changed = UnknownFieldSet.Field.newBuilder();
    List<ByteString> values = new ArrayList<>(field.getLengthDelimitedList());
    if (values.isEmpty()) {
      return changed.addVarint(NUMBERS[random.nextInt(NUMBERS.length)]).build();
    }
    int place = random.nextInt(values.size());
    ByteString value = values.get(place);
    switch (random.nextInt(24)) {
      case 0 -> values.remove(place);
      case 1 ->
          values.addAll(
              Collections.nCopies(
                  random.nextInt(1 << random.nextInt(21)) / (value.size() + 2), value));
      case 2 ->
          values.addAll(
              Collections.nCopies(random.nextInt(1 << random.nextInt(19)), ByteString.EMPTY));
      default -> values.set(place, ByteString.copyFrom(message(value.toByteArray())));
    }
    values.forEach(changed::addLengthDelimited);
    return changed.build();
  }
}
