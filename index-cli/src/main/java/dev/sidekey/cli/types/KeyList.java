package dev.sidekey.cli.types;

import dev.sidekey.cli.input.Scratch;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.apache.commons.io.function.IOConsumer;

/** Keys and their lines, kept on disk. */
final class KeyList implements Closeable {
  private static final int HEAD_BYTES = Long.BYTES + Integer.BYTES;

  /** What a key takes in a hash map, beside its bytes. */
  private static final int OVERHEAD_BYTES = 128;

  record Key(byte[] bytes, long line) {}

  private final FileChannel file = Scratch.file();
  private final OutputStream out = new BufferedOutputStream(Channels.newOutputStream(file));
  private final ByteBuffer head = ByteBuffer.allocate(HEAD_BYTES);
  private long count;
  private long memoryNeeded;

  KeyList() throws IOException {}

  void add(byte[] key, long line) throws IOException {
    out.write(head.clear().putLong(line).putInt(key.length).array());
    out.write(key);
    count++;
    memoryNeeded += OVERHEAD_BYTES + key.length;
  }

  long memoryNeeded() {
    return memoryNeeded;
  }

  void forEach(IOConsumer<Key> consumer) throws IOException {
    out.flush();
    var in =
        new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0))));
    for (long i = 0; i < count; i++) {
      in.readFully(head.array());
      byte[] key = new byte[head.getInt(Long.BYTES)];
      in.readFully(key);
      consumer.accept(new Key(key, head.getLong(0)));
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
