package dev.sidekey.cli.commands;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options. */
final class Arguments {
  private static final Pattern DURATION = Pattern.compile("(\\d{1,9}(?:\\.\\d+)?)(ms|s|m|)");

  private Arguments() {}

  /** A converter whose refusals do not mention Java classes. */
  static <T> ITypeConverter<T> plainly(Function<String, T> parser) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    };
  }

  /** Such as 500ms, 2.5s or 1m. A bare number is seconds. */
  static Duration duration(String text) {
    Matcher parts = DURATION.matcher(text);
    if (!parts.matches() || new BigDecimal(parts.group(1)).signum() == 0) {
      throw new IllegalArgumentException("'" + text + "' is not a time such as 500ms, 30s or 2m");
    }
    int unitMillis =
        switch (parts.group(2)) {
          case "ms" -> 1;
          case "m" -> 60_000;
          default -> 1000;
        };
    BigDecimal millis = new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(unitMillis));
    return Duration.ofMillis(millis.setScale(0, RoundingMode.UP).longValueExact());
  }
}
