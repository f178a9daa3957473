package dev.sidekey.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.master.cleaner.BaseLogCleanerDelegate;
import org.apache.hbase.thirdparty.com.google.common.util.concurrent.Uninterruptibles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedHBaseTest {
  private static final CompletableFuture<FileSystem> MASTER_FILE_SYSTEM = new CompletableFuture<>();
  private static final CompletableFuture<Thread> STOPPING_THREAD = new CompletableFuture<>();

  /** A plugin of the master that delays the master's shutdown, as a busy machine does. */
  public static final class SlowPlugin extends BaseLogCleanerDelegate {
    @Override
    public void setConf(Configuration settings) {
      super.setConf(settings);
      try {
        MASTER_FILE_SYSTEM.complete(FileSystem.getLocal(settings));
      } catch (IOException e) {
        MASTER_FILE_SYSTEM.completeExceptionally(e);
      }
    }

    @Override
    public void stop(String reason) {
      STOPPING_THREAD.complete(Thread.currentThread());
      Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
    }

    @Override
    public boolean isStopped() {
      return STOPPING_THREAD.isDone();
    }
  }

  @Test
  void closeWaitsForTheMasterAndRejectsLaterWrites(@TempDir Path directory) throws Exception {
    Configuration settings = new Configuration(false);
    settings.set("hbase.master.logcleaner.plugins", SlowPlugin.class.getName());
    var openFile = new org.apache.hadoop.fs.Path(directory.resolve("open").toUri());
    var newFile = new org.apache.hadoop.fs.Path(directory.resolve("new").toUri());
    FileSystem fileSystem;
    FSDataOutputStream stream;
    try (EmbeddedHBase ignored = EmbeddedHBase.start(directory, 0, 1, settings)) {
      fileSystem = MASTER_FILE_SYSTEM.get();
      stream = fileSystem.create(openFile);
      Thread.currentThread().interrupt();
    }

    assertThat(Thread.interrupted()).as("close preserves the interrupt").isTrue();
    assertThat(STOPPING_THREAD)
        .isCompletedWithValueMatching(thread -> !thread.isAlive(), "the master's thread has ended");
    stream.write(1);
    assertThatIOException().isThrownBy(stream::close).withMessageContaining("is closed");
    assertThatIOException().isThrownBy(() -> fileSystem.create(newFile));
    assertThatIOException().isThrownBy(() -> fileSystem.mkdirs(newFile));
    assertThatIOException().isThrownBy(() -> fileSystem.rename(openFile, newFile));
    assertThatIOException().isThrownBy(() -> fileSystem.delete(openFile, false));
    assertThat(directory.resolve("open")).isEmptyFile();
    assertThat(directory.resolve("new")).doesNotExist();
  }
}
