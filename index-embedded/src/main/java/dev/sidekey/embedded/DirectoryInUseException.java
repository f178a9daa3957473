package dev.sidekey.embedded;

import java.io.IOException;
import java.nio.file.Path;

/** Another embedded HBase has the directory open. */
public final class DirectoryInUseException extends IOException {
  private static final long serialVersionUID = 1;

  DirectoryInUseException(Path directory) {
    super("Another HBase is running in " + directory);
  }
}
