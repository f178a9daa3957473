package dev.sidekey.embedded;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.VersionInfo;

/** What HBase needs of this JVM. Without it, servers fail far from the cause or never come up. */
final class Prerequisites {
  private Prerequisites() {}

  static void check() throws IOException {
    checkUnsafe();
    checkNativeAccess();
    checkHadoop();
  }

  private static void checkUnsafe() throws IOException {
    try {
      Class<?> unsafe = Class.forName("sun.misc.Unsafe");
      Field instance = unsafe.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      unsafe.getMethod("arrayBaseOffset", Class.class).invoke(instance.get(null), byte[].class);
    } catch (InvocationTargetException denied) {
      throw missingOption("sun.misc.Unsafe", "--sun-misc-unsafe-memory-access=allow", denied);
    } catch (ReflectiveOperationException absent) {
      throw missingOption("sun.misc.Unsafe", "--add-modules=jdk.unsupported", absent);
    }
  }

  private static void checkNativeAccess() throws IOException {
    try {
      System.loadLibrary("sidekey-no-such-library");
    } catch (IllegalCallerException denied) {
      throw missingOption("native libraries", "--enable-native-access=ALL-UNNAMED", denied);
    } catch (UnsatisfiedLinkError expected) {
      // The JVM went looking, so it allows them.
    }
  }

  private static IOException missingOption(String need, String option, Exception cause) {
    return new IOException(
        "HBase needs "
            + need
            + ", which this JVM withholds. Start it with "
            + option
            + "; under Maven, put that in Surefire's <argLine>",
        cause);
  }

  private static void checkHadoop() throws IOException {
    try {
      UserGroupInformation.getCurrentUser();
    } catch (UnsupportedOperationException e) {
      throw new IOException(
          "Hadoop "
              + VersionInfo.getVersion()
              + " does not run on Java "
              + Runtime.version().feature()
              + "; it must be 3.4.3 or later. Under Maven, import the pom dev.sidekey:sidekey"
              + " in <dependencyManagement>",
          e);
    }
  }
}
