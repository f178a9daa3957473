package dev.sidekey.cli.doctor;

/** Something that a check found, or a reason why it could not look. */
public record Finding(Check check, Severity severity, String cause, String remedy) {
  /** How much it matters. */
  public enum Severity {
    /** Something fails now, or will. */
    FAULT,
    /** It works, at a cost. */
    WARNING,
    SKIPPED
  }
}
