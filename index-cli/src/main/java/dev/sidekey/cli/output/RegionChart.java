package dev.sidekey.cli.output;

import dev.sidekey.client.RegionStatus;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.commons.lang3.StringUtils;

/** A table's regions, with bars that are scaled to the largest so that skew shows. */
public record RegionChart(List<RegionStatus> regions) {
  private static final int BAR_WIDTH = 10;

  /** A region with rows to build shows at most this, though writers have added to its rows. */
  private static final double NEARLY_BUILT = 0.99;

  public void print(Terminal terminal) throws IOException {
    boolean counted =
        regions.stream().allMatch(region -> region.rows() != RegionStatus.NOT_COUNTED);
    Printer printer =
        Format.TABLE.printer(
            terminal, List.of("keys", "server", counted ? "rows" : "data", "index", "built"));
    for (RegionStatus region : regions) {
      printer.row(
          Value.text(region.keys()),
          Value.text(region.server()),
          counted
              ? bar(region, RegionStatus::rows, RegionChart::rows)
              : size(region, RegionStatus::dataBytes),
          size(region, RegionStatus::indexBytes),
          Value.text(region.indexes().isEmpty() ? "" : Bars.withPercent(built(region), BAR_WIDTH)));
    }
    printer.finish();
  }

  private Value size(RegionStatus region, ToLongFunction<RegionStatus> bytes) {
    return bar(region, bytes, each -> Words.size(bytes.applyAsLong(each)));
  }

  private Value bar(
      RegionStatus region,
      ToLongFunction<RegionStatus> measure,
      Function<RegionStatus, String> label) {
    long largest = regions.stream().mapToLong(measure).max().orElseThrow();
    int widest = regions.stream().map(label).mapToInt(String::length).max().orElseThrow();
    long own = measure.applyAsLong(region);
    return Value.text(
        Bars.of((double) own / Math.max(1, largest), BAR_WIDTH)
            + " "
            + StringUtils.leftPad(label.apply(region), widest));
  }

  /** Of all its indexes together. Without a count of rows, each is either built or not. */
  private static double built(RegionStatus region) {
    long rows = region.rows();
    return region.indexes().stream()
        .mapToDouble(index ->
            index.built()
                ? 1
                : rows <= 0 ? 0 : Math.min(NEARLY_BUILT, (double) index.rowsBuilt() / rows))
        .average()
        .orElseThrow();
  }

  private static String rows(RegionStatus region) {
    return String.format(Locale.ROOT, region.rowsEstimated() ? "~%,d" : "%,d", region.rows());
  }
}
