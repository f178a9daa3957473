package dev.sidekey.it;

/** Something that a test does. */
@FunctionalInterface
public interface Step {
  void run() throws Exception;
}
