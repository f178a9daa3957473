package dev.sidekey.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sidekey.schema.Column;
import dev.sidekey.schema.Condition;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class WhereClauseTest {
  private static final Column<String> CITY = Column.text("d:city");
  private static final Column<Long> AMOUNT = Column.int64("d:amount");
  private static final Column<Boolean> PAID = Column.bool("d:is paid");
  private static final Column<Instant> AT = Column.epochMillis("d:at");
  private static final Column<String> DOC = Column.text("d:doc");
  private static final Column<Integer> AGE = Column.int32("d:doc").field("age");
  private static final WhereClause WHERE =
      new WhereClause(
          List.of(
              CITY,
              AMOUNT,
              PAID,
              AT,
              AGE,
              Column.text("d:id"),
              Column.text("e:id"),
              Column.int16("d:small"),
              Column.float64("d:real")));

  static Stream<Arguments> forms() {
    return Stream.of(
        arguments(" ", Condition.always()),
        arguments("city = 'it''s'", CITY.eq("it's")),
        arguments("CITY <> 'a'", CITY.ne("a")),
        arguments("d:city != 'a'", CITY.ne("a")),
        arguments("amount < -5", AMOUNT.lt(-5L)),
        arguments("amount <= 1e2", AMOUNT.le(100L)),
        arguments("amount > '5'", AMOUNT.gt(5L)),
        arguments("amount >= +5.0", AMOUNT.ge(5L)),
        arguments("amount BETWEEN 1 AND 2", AMOUNT.between(1L, 2L)),
        arguments("amount not between 1 and 2", AMOUNT.between(1L, 2L).not()),
        arguments("amount in (2, 1, 2)", AMOUNT.in(List.of(1L, 2L))),
        arguments("amount not in (1)", AMOUNT.ne(1L)),
        arguments("city like 'L%'", CITY.startsWith("L")),
        arguments("city not like '5\\%\\_%'", CITY.startsWith("5%_").not()),
        arguments("city like 'Lyon'", CITY.eq("Lyon")),
        arguments("city ilike 'LY%'", CITY.ignoringCase().startsWith("ly")),
        arguments("lower(city) = 'lyon'", CITY.ignoringCase().eq("lyon")),
        arguments("city is null", CITY.isNull()),
        arguments("city is not null", CITY.isNotNull()),
        arguments("not not not city is null", CITY.isNotNull()),
        arguments("\"is paid\" = TRUE", PAID.eq(true)),
        arguments("\"e:id\" = 7", Column.text("e:id").eq("7")),
        arguments("at >= 1970-01-02", AT.ge(Instant.ofEpochSecond(86_400))),
        arguments("at < 1970-01-01T01:00:00+01:00", AT.lt(Instant.EPOCH)),
        arguments("doc->age = 3", AGE.eq(3)),
        arguments("doc->a.\"b c\" = 'x'", DOC.field("a", "b c").eq("x")),
        arguments("doc->n > 3", Column.numberText("d:doc").field("n").gt(BigDecimal.valueOf(3))),
        arguments("doc->tags[] = 'x'", DOC.field("tags").elements().eq("x")),
        arguments(
            "city = 'a' or not amount = 1 and city = 'b'",
            CITY.eq("a").or(AMOUNT.ne(1L).and(CITY.eq("b")))),
        arguments(
            "(city = 'a' or amount = 1) and city = 'b'",
            CITY.eq("a").or(AMOUNT.eq(1L)).and(CITY.eq("b"))));
  }

  @ParameterizedTest
  @MethodSource("forms")
  void eachFormMeansWhatTheJavaApiSays(String clause, Condition meaning) {
    assertThat(WHERE.parse(clause)).isEqualTo(meaning);
    assertThat(WHERE.parse(clause).toString()).isNotBlank();
  }

  @ParameterizedTest
  @CsvSource({
    "= 1.5, ''", "<> 1.5, -2 -1 0 1 2", "< -0.5, -2 -1", "<= -0.5, -2 -1", "> 0.5, 1 2",
    ">= 0.5, 1 2", "< 1e30, -2 -1 0 1 2", ">= 1e30, ''", "> -1e30, -2 -1 0 1 2", "<= -1e30, ''",
    "= -1e30, ''", "between -1.5 and 0.5, -1 0"
  })
  void anIntegerColumnMayBeComparedWithAnyNumber(String test, String matches) {
    Condition condition = WHERE.parse("amount " + test);
    assertThat(matches(condition)).isEqualTo(matches);
    // Plans and refusals show conditions, and must not say something else.
    String shown = condition.toString();
    assertThat(shown.equals("false") ? "" : matches(WHERE.parse(shown)))
        .as(shown)
        .isEqualTo(matches);
  }

  @Test
  void aNumberBeyondANarrowColumnIsShownAsWhatItMeans() {
    assertThat(WHERE.parse("small < 100000")).hasToString("d:small is not null");
    assertThat(WHERE.parse("small < -100000")).hasToString("false");
  }

  private static String matches(Condition condition) {
    return LongStream.rangeClosed(-2, 2)
        .filter(value -> condition.test(column -> column.sortableValues(Bytes.toBytes(value))))
        .mapToObj(Long::toString)
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          amount = 1 and ctiy = 'a' | 16 | the nearest is 'city'
          d:amuont = 1              | 1  | the nearest is 'd:amount'
          id = 'a'                  | 1  | write "d:id" or "e:id"
          city = Lyon               | 8  | 'single quotes'
          city = 'Lyon              | 8  | never closed
          city =                    | 7  | ends too early
          (city = 'a'               | 12 | ends too early
          city = 'a' ; drop         | 12 | unexpected ;
          city = '😀' amount        | 12 | unexpected amount
          amount = 'many'           | 10 | is int64
          amount in (1, 'x')        | 15 | 'x'
          real = 'NaN'              | 8  | is double
          city = null               | 8  | IS NULL
          city like '%on'           | 6  | only a prefix
          amount like '1%'          | 8  | needs text
          lower(amount) = 1         | 7  | Only text
          """)
  void aMistakeIsNamedWithItsPosition(String clause, int position, String explanation) {
    assertThatThrownBy(() -> WHERE.parse(clause))
        .hasMessageContaining(explanation)
        .isInstanceOfSatisfying(
            ConditionSyntaxException.class,
            mistake -> assertThat(mistake.position()).isEqualTo(position));
  }

  @Test
  void longClausesParseAndDeepOnesAreRefused() {
    assertThat(WHERE.parse("amount = 1 or ".repeat(20_000) + "amount = 1"))
        .isEqualTo(AMOUNT.eq(1L));
    assertThat(WHERE.parse("not ".repeat(20_000) + "amount = 1")).isEqualTo(AMOUNT.eq(1L));
    assertThat(WHERE.parse("(".repeat(64) + "amount = 1" + ")".repeat(64)))
        .isEqualTo(AMOUNT.eq(1L));
    assertThatThrownBy(() -> WHERE.parse("(".repeat(20_000))).hasMessageContaining("64 deep");
  }

  @Test
  void anyTextParsesOrIsAMistakeWithinIt() {
    Random random = new Random(1);
    List<String> clauses = forms().map(form -> (String) form.get()[0]).toList();
    for (int round = 0; round < 3000; round++) {
      String head = clauses.get(random.nextInt(clauses.size()));
      String tail = clauses.get(random.nextInt(clauses.size()));
      String clause =
          head.substring(0, random.nextInt(head.length()))
              + tail.substring(random.nextInt(tail.length()));
      try {
        assertThat(WHERE.parse(clause).toString()).isNotBlank();
      } catch (ConditionSyntaxException mistake) {
        assertThat(mistake.position()).as(clause).isBetween(1, clause.length() + 1);
      }
    }
  }
}
