package dev.sidekey.server.admin;

import dev.sidekey.server.entry.Entry;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Hides a position from the caller who carries it to the next call. The key dies with the process.
 */
final class Seal {
  private static final int NONCE_BYTES = 12;
  private static final int KEY_BYTES = 16;
  private static final int TAG_BITS = 128;
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final SecretKeySpec KEY = new SecretKeySpec(random(KEY_BYTES), "AES");

  private Seal() {}

  static byte[] close(byte[] position) throws IOException {
    byte[] nonce = random(NONCE_BYTES);
    try {
      return Bytes.add(nonce, cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(position));
    } catch (GeneralSecurityException e) {
      throw new DoNotRetryIOException(e);
    }
  }

  /** The start, if another server sealed it. */
  static byte[] open(byte[] sealed) {
    if (sealed.length <= NONCE_BYTES) {
      return Entry.PLAIN;
    }
    try {
      return cipher(Cipher.DECRYPT_MODE, Bytes.head(sealed, NONCE_BYTES))
          .doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES);
    } catch (GeneralSecurityException foreign) {
      return Entry.PLAIN;
    }
  }

  private static Cipher cipher(int mode, byte[] nonce) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, KEY, new GCMParameterSpec(TAG_BITS, nonce));
    return cipher;
  }

  private static byte[] random(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return bytes;
  }
}
