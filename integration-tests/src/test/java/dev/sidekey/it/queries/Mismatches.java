package dev.sidekey.it.queries;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.it.Dice;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/** Gathers what a random test finds, so that one run shows several faults and their seed. */
final class Mismatches {
  private static final int SHOWN = 8;
  private static final int LONGEST_LINE = 900;

  private final List<String> found = new ArrayList<>();

  interface Answer {
    List<?> get() throws Exception;
  }

  /** A row's key and cells, in a form to compare. */
  static String text(Result row) {
    return text(row.getRow(), List.of(row.rawCells()));
  }

  /** The nameless cell that stands for a row without cells is left out. */
  static String text(byte[] key, List<Cell> cells) {
    var text = new StringBuilder(Bytes.toStringBinary(key));
    for (Cell cell : cells) {
      if (cell.getFamilyLength() > 0) {
        text.append(' ')
            .append(Bytes.toString(CellUtil.cloneFamily(cell)))
            .append(':')
            .append(Bytes.toString(CellUtil.cloneQualifier(cell)))
            .append('@')
            .append(cell.getTimestamp())
            .append('=')
            .append(new String(CellUtil.cloneValue(cell), ISO_8859_1));
      }
    }
    return text.toString();
  }

  static List<String> texts(Iterable<Result> rows) {
    List<String> texts = new ArrayList<>();
    rows.forEach(row -> texts.add(text(row)));
    return texts;
  }

  void compare(Object question, List<?> expected, Answer answer) {
    List<?> actual;
    try {
      actual = answer.get();
    } catch (Exception e) {
      found.add(brief(question) + "\n  threw " + brief(e));
      return;
    }
    if (!actual.equals(expected)) {
      int at = 0;
      while (at < actual.size()
          && at < expected.size()
          && actual.get(at).equals(expected.get(at))) {
        at++;
      }
      found.add(
          "%s%n  gave %d for %d; number %d is%n  %s%n  instead of%n  %s"
              .formatted(
                  brief(question),
                  actual.size(),
                  expected.size(),
                  at,
                  at < actual.size() ? brief(actual.get(at)) : "absent",
                  at < expected.size() ? brief(expected.get(at)) : "absent"));
    }
  }

  void assertNone() {
    assertThat(found.size())
        .withFailMessage(
            "%d wrong answers with -Dseed=%d:%n%s",
            found.size(),
            Dice.SEED,
            String.join("\n\n", found.subList(0, Math.min(SHOWN, found.size()))))
        .isZero();
  }

  private static String brief(Object thing) {
    String text =
        Bytes.toStringBinary(Bytes.toBytes(thing.toString()))
            .replaceAll("(\\\\x..|.)\\1{19,}", "$1…$1");
    return text.substring(0, Math.min(LONGEST_LINE, text.length()));
  }
}
