package dev.sidekey.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Removes letter case, one character at a time and without regard to locale.
 *
 * <p>Folded text is stored in indexes, so the result must not depend on the JVM. Each Java release
 * knows more of Unicode; only blocks whose case pairs have been complete since Java 17 are folded.
 */
final class CaseFolding {
  private CaseFolding() {}

  static byte[] fold(byte[] utf8) {
    StringBuilder folded = new StringBuilder(utf8.length);
    new String(utf8, UTF_8).codePoints().map(CaseFolding::fold).forEach(folded::appendCodePoint);
    return folded.toString().getBytes(UTF_8);
  }

  private static int fold(int character) {
    int upper = Character.toUpperCase(character);
    return isSettled(character) && isSettled(upper) ? Character.toLowerCase(upper) : character;
  }

  private static boolean isSettled(int character) {
    return character < 0x1C80
        || (character >= 0x1C90 && character < 0x2C2F)
        || (character >= 0xFF21 && character <= 0xFF5A);
  }
}
