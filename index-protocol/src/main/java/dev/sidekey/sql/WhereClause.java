package dev.sidekey.sql;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sidekey.bytes.ByteRanges;
import dev.sidekey.schema.Column;
import dev.sidekey.schema.ColumnType;
import dev.sidekey.schema.Comparison;
import dev.sidekey.schema.Condition;
import java.util.List;
import java.util.function.Supplier;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;

/**
 * Parses conditions such as {@code city = 'Lyon' and amount >= 100}. A mistake is a {@link
 * ConditionSyntaxException}.
 */
public final class WhereClause {
  private static final int MAX_PARENTHESES = 64;

  private final ColumnNames names;

  /** A parser that knows these columns and their types. */
  public WhereClause(List<Column<?>> columns) {
    this(new ColumnNames(columns, null));
  }

  private WhereClause(ColumnNames names) {
    this.names = names;
  }

  /** A parser in which {@code name} means the row key, as {@code _key} always does. */
  public WhereClause withKeyNamed(String name) {
    return new WhereClause(names.withKeyNamed(name));
  }

  /** An empty clause holds for every row. */
  public Condition parse(String clause) {
    WhereParser.DisjunctionContext whole = parser(clause).clause().disjunction();
    return whole == null ? Condition.always() : disjunction(whole);
  }

  /** One column, as a condition would name it: {@code amount} or {@code lower(email)}. */
  public Column<?> column(String name) {
    return column(parser(name).columnOnly().column(), ColumnType.TEXT);
  }

  private Condition disjunction(WhereParser.DisjunctionContext node) {
    return Condition.any(
        node.conjunction().stream()
            .map(part -> Condition.all(part.factor().stream().map(this::factor).toList()))
            .toList());
  }

  private Condition factor(WhereParser.FactorContext node) {
    Condition condition =
        node.disjunction() != null
            ? disjunction(node.disjunction())
            : test(column(node.column(), impliedType(node.test())), node.test());
    return node.NOT().size() % 2 == 0 ? condition : condition.not();
  }

  private static Condition test(Column<?> column, WhereParser.TestContext node) {
    Condition condition = affirmativeTest(column, node);
    return node.getToken(WhereParser.NOT, 0) == null ? condition : condition.not();
  }

  private static Condition affirmativeTest(Column<?> column, WhereParser.TestContext node) {
    if (node instanceof WhereParser.ComparisonContext comparison) {
      return column.matching(
          values(column, operator(comparison.operator.getText()), comparison.literal()));
    }
    if (node instanceof WhereParser.BetweenContext between) {
      return column.matching(
          values(column, Comparison.AT_LEAST, between.literal(0))
              .intersect(values(column, Comparison.AT_MOST, between.literal(1))));
    }
    if (node instanceof WhereParser.InContext in) {
      return column.matching(
          ByteRanges.of(
              in.literal().stream()
                  .flatMap(literal -> values(column, Comparison.EQUAL, literal).list().stream())
                  .toList()));
    }
    if (node instanceof WhereParser.LikeContext like) {
      return at(
          like,
          () -> {
            Column<?> text = like.ILIKE() == null ? column : column.ignoringCase();
            return text.matching(Literals.like(text, unquoted(like.STRING().getText())));
          });
    }
    return column.isNull();
  }

  private static Comparison operator(String symbol) {
    return switch (symbol) {
      case "=" -> Comparison.EQUAL;
      case "<" -> Comparison.LESS;
      case "<=" -> Comparison.AT_MOST;
      case ">" -> Comparison.GREATER;
      case ">=" -> Comparison.AT_LEAST;
      default -> Comparison.NOT_EQUAL;
    };
  }

  private static ByteRanges values(
      Column<?> column, Comparison comparison, WhereParser.LiteralContext literal) {
    return at(
        literal,
        () -> {
          checkArgument(
              literal.NULL() == null,
              "a comparison with NULL never holds; write IS NULL or IS NOT NULL");
          return Literals.values(column, comparison, unquoted(literal.getText()));
        });
  }

  private static ColumnType<?> impliedType(WhereParser.TestContext test) {
    WhereParser.LiteralContext literal = test.getRuleContext(WhereParser.LiteralContext.class, 0);
    return literal != null && literal.NUMBER() != null ? ColumnType.NUMBER_TEXT : ColumnType.TEXT;
  }

  private Column<?> column(WhereParser.ColumnContext node, ColumnType<?> otherwise) {
    WhereParser.FieldContext field = node.field();
    List<String> path = field.path.stream().map(step -> unquoted(step.getText())).toList();
    return at(
        field,
        () -> {
          Column<?> column =
              names.resolve(
                  unquoted(field.base.getText()), path, field.ELEMENTS() != null, otherwise);
          return node.LOWER() == null ? column : column.ignoringCase();
        });
  }

  private static String unquoted(String token) {
    String quote = token.substring(0, 1);
    return quote.equals("'") || quote.equals("\"")
        ? token.substring(1, token.length() - 1).replace(quote + quote, quote)
        : token;
  }

  private static <T> T at(ParserRuleContext node, Supplier<T> meaning) {
    try {
      return meaning.get();
    } catch (IllegalArgumentException e) {
      throw mistake(node.getStart(), String.valueOf(e.getMessage()));
    }
  }

  private static ConditionSyntaxException mistake(Token token, String problem) {
    return new ConditionSyntaxException(problem, token.getStartIndex() + 1);
  }

  private static WhereParser parser(String text) {
    CommonTokenStream tokens = new CommonTokenStream(new WhereLexer(CharStreams.fromString(text)));
    tokens.fill();
    int depth = 0;
    for (Token token : tokens.getTokens()) {
      depth +=
          token.getType() == WhereLexer.OPEN ? 1 : token.getType() == WhereLexer.CLOSE ? -1 : 0;
      if (depth > MAX_PARENTHESES) {
        throw mistake(token, "parentheses may be nested " + MAX_PARENTHESES + " deep at most");
      }
    }
    WhereParser parser = new WhereParser(tokens);
    parser.removeErrorListeners();
    parser.addErrorListener(new FirstMistake());
    return parser;
  }

  private static final class FirstMistake extends BaseErrorListener {
    @Override
    public void syntaxError(
        Recognizer<?, ?> recognizer,
        Object symbol,
        int line,
        int column,
        String message,
        RecognitionException e) {
      Token token = (Token) symbol;
      throw mistake(
          token,
          switch (token.getType()) {
            case Token.EOF -> "the condition ends too early";
            case WhereLexer.STRAY ->
                "'\"".contains(token.getText())
                    ? "this quote is never closed"
                    : "unexpected " + token.getText();
            case WhereLexer.WORD, WhereLexer.QUOTED ->
                "unexpected "
                    + token.getText()
                    + "; text goes in 'single quotes', and a column name with spaces in \"double\" ones";
            default -> "unexpected " + token.getText();
          });
    }
  }
}
