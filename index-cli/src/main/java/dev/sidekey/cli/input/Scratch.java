package dev.sidekey.cli.input;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;

/** Temporary files that only this user can read, and that not even a kill leaves behind. */
public final class Scratch {
  private Scratch() {}

  public static FileChannel file() throws IOException {
    return FileChannel.open(Files.createTempFile("sidekey", null), READ, WRITE, DELETE_ON_CLOSE);
  }
}
