package dev.sidekey.client;

/** Whether a new index's types are checked against the table's rows. */
public enum TypeCheck {
  /** Refuses a type that most of a sample of the column's values do not fit. */
  SAMPLE,
  /** Takes the types as given. Cells that do not decode count as missing. */
  SKIP
}
