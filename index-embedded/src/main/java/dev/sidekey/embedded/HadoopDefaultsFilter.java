package dev.sidekey.embedded;

import java.net.URL;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The context class loader of the servers' threads, which hides Hadoop's files of default settings.
 * When a store first writes a file, HBase copies the store's configuration. That makes Hadoop parse
 * these files and keep 150 KB of values that the store never reads, since it delegates to the
 * server's configuration. That one has its own class loader, and still holds the defaults.
 */
final class HadoopDefaultsFilter extends ClassLoader {
  private static final Set<String> HIDDEN_RESOURCES =
      Set.of("core-default.xml", "hdfs-default.xml", "mapred-default.xml", "yarn-default.xml");

  HadoopDefaultsFilter(@Nullable ClassLoader parent) {
    super(parent == null ? HadoopDefaultsFilter.class.getClassLoader() : parent);
  }

  @Override
  public @Nullable URL getResource(String name) {
    return HIDDEN_RESOURCES.contains(name) ? null : super.getResource(name);
  }
}
