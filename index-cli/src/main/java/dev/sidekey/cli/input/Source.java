package dev.sidekey.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/** The text of a file or a pipe, which can be read from its start any number of times. */
public final class Source implements Closeable {
  private static final int BUFFER_CHARACTERS = 1 << 16;
  private static final char NO_CHARACTER = '\uFFFF';

  private final String name;
  private final FileChannel bytes;
  private final Charset encoding;

  /** What a growing file gains later has not been checked, and is not read. */
  private final long size;

  /** {@code encoding} applies unless the text starts with a byte-order mark. */
  public static Source of(Path file, Charset encoding) throws IOException {
    if (Files.isDirectory(file) || Files.notExists(file)) {
      throw new BadFileException(
          file.toString(), Files.exists(file) ? "this is a directory" : "there is no such file");
    }
    if (Files.isRegularFile(file)) {
      return new Source(file.toString(), FileChannel.open(file), encoding);
    }
    try (InputStream pipe = Files.newInputStream(file)) {
      return of(file.toString(), pipe, encoding);
    }
  }

  /** Keeps all that the pipe gives in a temporary file. */
  public static Source of(String name, InputStream pipe, Charset encoding) throws IOException {
    FileChannel copy = Scratch.file();
    try {
      pipe.transferTo(Channels.newOutputStream(copy));
      return new Source(name, copy, encoding);
    } catch (IOException e) {
      copy.close();
      throw new IOException(
          "Cannot keep %s in %s: %s"
              .formatted(name, System.getProperty("java.io.tmpdir"), e.getMessage()),
          e);
    }
  }

  private Source(String name, FileChannel bytes, Charset encoding) throws IOException {
    this.name = name;
    this.bytes = bytes;
    this.size = bytes.size();
    this.encoding = encoding;
  }

  public String name() {
    return name;
  }

  public String place(long line) {
    return name + ", line " + line;
  }

  public String place(long line, String column) {
    return place(line) + ", column " + column;
  }

  /** How far the current pass has come, from 0 to 1. */
  public double shareRead() throws IOException {
    return (double) bytes.position() / Math.max(1, size);
  }

  @Override
  public void close() throws IOException {
    bytes.close();
  }

  /** Starts a pass, and ends any earlier one. It needs no closing. */
  BufferedReader text() throws IOException {
    return text(CodingErrorAction.REPORT);
  }

  /** Says why {@link #text} has failed to decode. */
  BadFileException undecodable() throws IOException {
    ByteBuffer start = ByteBuffer.allocate(4);
    bytes.read(start, 0);
    if (Stream.of("PK\3\4", "\37\213")
        .anyMatch(new String(start.array(), ISO_8859_1)::startsWith)) {
      return new BadFileException(
          name, "this is a workbook or an archive; save it as CSV, or unpack it into a pipe");
    }
    BufferedReader text = text(CodingErrorAction.REPLACE);
    long line = 1;
    for (int next; (next = text.read()) >= 0 && next != NO_CHARACTER; ) {
      line += next == '\n' ? 1 : 0;
    }
    return new BadFileException(
        place(line),
        "this is not %s text; name its encoding, as in --encoding windows-1252"
            .formatted(encoding));
  }

  private BufferedReader text(CodingErrorAction onBadBytes) throws IOException {
    BOMInputStream in =
        BOMInputStream.builder()
            .setInputStream(
                BoundedInputStream.builder()
                    .setInputStream(Channels.newInputStream(bytes.position(0)))
                    .setMaxCount(size)
                    .setPropagateClose(false)
                    .get())
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    CharsetDecoder decoder =
        (in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : encoding)
            .newDecoder()
            .onMalformedInput(onBadBytes)
            .onUnmappableCharacter(onBadBytes)
            .replaceWith(String.valueOf(NO_CHARACTER));
    return new BufferedReader(new InputStreamReader(in, decoder), BUFFER_CHARACTERS);
  }
}
