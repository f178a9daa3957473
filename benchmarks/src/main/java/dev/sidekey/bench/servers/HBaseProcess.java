package dev.sidekey.bench.servers;

import dev.sidekey.embedded.EmbeddedHBase;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;

/** Starts and stops an {@link HBaseServer}. */
public record HBaseProcess(Process process, Path directory, int port) implements AutoCloseable {
  public static HBaseProcess start(Path directory, List<String> options) throws IOException {
    int port = Ports.free();
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> !option.matches("-Xm.*|-XX:.*(Flight|GC).*|-agent.*"))
        .forEach(command::add);
    command.addAll(
        List.of(
            "-XX:InitialRAMPercentage=50",
            "-XX:MaxRAMPercentage=50",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
            // A server with no region logs the check for Sidekey's jar. Real failures reach the
            // client.
            "-Dorg.slf4j.simpleLogger.log.org.apache.hadoop.hbase.ipc.RpcServer=off",
            // Phoenix logs this as an error in ordinary counts on a local index.
            "-Dorg.slf4j.simpleLogger.log.org.apache.phoenix.util.ByteUtil=off"));
    command.addAll(options);
    command.addAll(
        List.of(
            "-cp",
            System.getProperty("java.class.path"),
            HBaseServer.class.getName(),
            directory.toString(),
            Integer.toString(port)));
    HBaseProcess started =
        new HBaseProcess(
            new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start(),
            directory,
            port);
    started.awaitReady();
    return started;
  }

  public Configuration configuration() {
    return EmbeddedHBase.configuration(port);
  }

  /** Sets each server's block cache to this size, or to its first one if that is less. */
  public void limitCaches(long bytes) throws IOException {
    process.outputWriter().append(bytes + "\n").flush();
    awaitReady();
  }

  /** The store files of the table's families whose names {@code wanted} accepts, by store. */
  public Collection<List<Path>> storeFiles(TableName table, Predicate<String> wanted)
      throws IOException {
    Path root = directory.resolve("hbase/data/default").resolve(table.getQualifierAsString());
    List<List<Path>> stores = new ArrayList<>();
    for (Path region : visible(root)) {
      for (Path family : visible(region)) {
        String name = family.getFileName().toString();
        if (!name.equals(HConstants.RECOVERED_EDITS_DIR) && wanted.test(name)) {
          stores.add(visible(family));
        }
      }
    }
    return stores;
  }

  private static List<Path> visible(Path folder) throws IOException {
    try (Stream<Path> children = Files.list(folder)) {
      return children.filter(child -> !child.getFileName().toString().startsWith(".")).toList();
    }
  }

  private void awaitReady() throws IOException {
    if (process.inputReader().lines().noneMatch(HBaseServer.READY::equals)) {
      throw new IOException("HBase has stopped");
    }
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }
}
