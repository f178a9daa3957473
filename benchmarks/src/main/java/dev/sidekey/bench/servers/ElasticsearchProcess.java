package dev.sidekey.bench.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** One Elasticsearch node, unpacked from its zip, and calls to it over kept-alive connections. */
public record ElasticsearchProcess(Process process, int port) implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final String UNPRIVILEGED = "nobody";

  public static ElasticsearchProcess start(Path zip, Path directory) throws Exception {
    // The JDK would keep only five connections for reuse.
    System.setProperty("http.maxConnections", "64");
    Path home = unpack(zip, directory);
    Path scratch = Files.createDirectory(directory.resolve("tmp"));
    int port = Ports.free();
    Files.write(
        home.resolve("config/elasticsearch.yml"),
        List.of(
            "network.host: 127.0.0.1",
            "http.port: " + port,
            "transport.port: " + Ports.free(),
            "discovery.type: single-node",
            "xpack.security.enabled: false",
            "cluster.routing.allocation.disk.threshold_enabled: false"));
    List<String> command = new ArrayList<>(List.of("bash", "bin/elasticsearch"));
    if (System.getProperty("user.name").equals("root")) {
      // Elasticsearch refuses to run as root.
      giveAway(directory);
      command.addAll(0, List.of("runuser", "-u", UNPRIVILEGED, "--"));
    }
    Path log = directory.resolve("output.log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("ES_JAVA_HOME", System.getProperty("java.home"));
    builder
        .environment()
        .put(
            "ES_JAVA_OPTS",
            "-Xms2g -Xmx2g " + System.getProperty("benchmark.elasticsearch.options", ""));
    builder.environment().put("ES_TMPDIR", scratch.toString());
    ElasticsearchProcess node = new ElasticsearchProcess(builder.start(), port);
    Runtime.getRuntime().addShutdownHook(new Thread(node::close));
    node.awaitReady(log);
    return node;
  }

  public JsonObject call(String method, String path, String body) throws IOException {
    var http =
        (HttpURLConnection)
            URI.create("http://127.0.0.1:" + port + path).toURL().openConnection(Proxy.NO_PROXY);
    http.setRequestMethod(method);
    if (!body.isEmpty()) {
      http.setRequestProperty("Content-Type", "application/json");
      http.setDoOutput(true);
      http.getOutputStream().write(body.getBytes(UTF_8));
    }
    boolean failed = http.getResponseCode() >= HttpURLConnection.HTTP_BAD_REQUEST;
    try (InputStream response = failed ? http.getErrorStream() : http.getInputStream()) {
      String text = new String(response.readAllBytes(), UTF_8);
      if (failed) {
        throw new IOException("Elasticsearch refused " + method + " " + path + ": " + text);
      }
      return JsonParser.parseString(text).getAsJsonObject();
    }
  }

  private void awaitReady(Path log) throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (true) {
      try {
        call("GET", "/_cluster/health?wait_for_status=green", "");
        return;
      } catch (IOException starting) {
        if (!process.isAlive() || Instant.now().isAfter(deadline)) {
          close();
          throw new IOException("Elasticsearch did not start:\n" + Files.readString(log), starting);
        }
        Thread.sleep(200);
      }
    }
  }

  private static Path unpack(Path zip, Path directory) throws IOException {
    Path home = Files.createDirectories(directory.resolve("home"));
    try (var archive = FileSystems.newFileSystem(zip);
        Stream<Path> top = Files.list(archive.getPath("/"))) {
      PathUtils.copyDirectory(top.findFirst().orElseThrow(), home);
    }
    return home;
  }

  private static void giveAway(Path directory) throws IOException {
    UserPrincipal owner =
        directory
            .getFileSystem()
            .getUserPrincipalLookupService()
            .lookupPrincipalByName(UNPRIVILEGED);
    try (Stream<Path> paths = Files.walk(directory)) {
      for (Path path : paths.toList()) {
        Files.setOwner(path, owner);
      }
    }
  }

  @Override
  public void close() {
    List<ProcessHandle> all =
        Stream.concat(process.descendants(), Stream.of(process.toHandle())).toList();
    all.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }
}
