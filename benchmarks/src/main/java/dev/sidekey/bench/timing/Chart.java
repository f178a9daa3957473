package dev.sidekey.bench.timing;

import com.google.errorprone.annotations.FormatMethod;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** Draws some workloads as an SVG: a panel for each, with a bar for each system. */
public final class Chart {
  private static final int PANEL_WIDTH = 440;
  private static final int LABEL_WIDTH = 130;
  private static final int BAR_WIDTH = 230;
  private static final int LINE_HEIGHT = 18;
  private static final int PANEL_LINES = 8;

  private Chart() {}

  public static String of(
      List<Report.Figure> figures, List<String> workloads, Predicate<String> systems) {
    StringBuilder panels = new StringBuilder();
    int count = 0;
    for (String workload : workloads) {
      List<Report.Figure> bars =
          figures.stream()
              .filter(figure -> figure.workload().equals(workload) && systems.test(figure.system()))
              .toList();
      if (!bars.isEmpty()) {
        panels.append(
            format(
                "<g transform='translate(%d %d)'>%n%s</g>%n",
                count % 2 * PANEL_WIDTH + 10,
                count / 2 * PANEL_LINES * LINE_HEIGHT + 24,
                panel(bars)));
        count++;
      }
    }
    return format(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>%n<rect width='100%%' height='100%%' fill='white'/>%n%s</svg>%n",
        2 * PANEL_WIDTH, Math.ceilDiv(count, 2) * PANEL_LINES * LINE_HEIGHT + 10, panels);
  }

  private static String panel(List<Report.Figure> bars) {
    Report.Figure first = bars.getFirst();
    double most = bars.stream().mapToDouble(Report.Figure::value).max().orElseThrow();
    StringBuilder panel =
        new StringBuilder(
            format(
                "<text font-weight='bold'>%s, %s (%s is better)</text>%n",
                first.workload(), first.unit(), first.unit().endsWith("/s") ? "more" : "less"));
    int y = 0;
    for (Report.Figure bar : bars) {
      y += LINE_HEIGHT;
      double width = Math.max(1, BAR_WIDTH * bar.value() / most);
      panel.append(
          format(
              "<text y='%d'>%s</text><rect x='%d' y='%d' width='%.1f' height='13' fill='%s'/><text x='%.1f' y='%d'>%s</text>%n",
              y,
              bar.system(),
              LABEL_WIDTH,
              y - 11,
              width,
              bar.system().equals("sidekey") ? "#1f6feb" : "#a8b1bb",
              LABEL_WIDTH + width + 5,
              y,
              new BigDecimal(bar.value(), new MathContext(3)).toPlainString()));
    }
    return panel.toString();
  }

  @FormatMethod
  private static String format(String pattern, Object... arguments) {
    return String.format(Locale.ROOT, pattern, arguments);
  }
}
