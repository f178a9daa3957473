package dev.sidekey.schema;

/** A column and a direction. A {@link Column} on its own is ascending. */
public sealed interface Order permits Column, Order.Descending {
  Column<?> column();

  boolean isDescending();

  /** What {@link Column#desc()} returns. */
  record Descending(Column<?> column) implements Order {
    @Override
    public boolean isDescending() {
      return true;
    }

    @Override
    public String toString() {
      return column + ":desc";
    }
  }
}
