package dev.sidekey.sql;

/** A mistake in the text of a condition. */
public final class ConditionSyntaxException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  private final int position;

  ConditionSyntaxException(String problem, int position) {
    super("At position " + position + ": " + problem);
    this.position = position;
  }

  /** Which character the mistake starts at, counting from 1. */
  public int position() {
    return position;
  }
}
