package dev.sidekey.bench.timing;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Which workloads are wanted, and their figures. Each is printed as it comes. */
public final class Report {
  private final Pattern wanted;
  private final List<Figure> figures = new ArrayList<>();

  /** One measurement. */
  public record Figure(String workload, String system, double value, String unit) {
    String number() {
      return String.format(Locale.ROOT, "%.3f", value);
    }

    public String line() {
      return String.join("\t", workload, system, number(), unit);
    }
  }

  public Report(Pattern wanted) {
    this.wanted = wanted;
  }

  public boolean wants(String workload) {
    return wanted.matcher(workload).matches();
  }

  public boolean wantsAny(Collection<String> workloads) {
    return workloads.stream().anyMatch(this::wants);
  }

  public void add(String workload, String system, double value, String unit) {
    Figure figure = new Figure(workload, system, value, unit);
    figures.add(figure);
    IO.println("%-28s %-18s %14s %s".formatted(workload, system, figure.number(), unit));
  }

  public List<Figure> figures() {
    return figures;
  }
}
