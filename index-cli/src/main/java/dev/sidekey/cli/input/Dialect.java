package dev.sidekey.cli.input;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about a file's form.
 *
 * @param format null to tell it from the file
 * @param separator null to find it from the header
 * @param hasQuotes false if a quotation mark is a character like any other
 * @param skipLines how many lines stand above the header
 * @param footerRows how many rows at the end are no data; null to refuse what looks like totals
 * @param missing what, besides a blank, stands for a missing value
 */
public record Dialect(
    RowFile.@Nullable Format format,
    @Nullable Character separator,
    boolean hasQuotes,
    int skipLines,
    @Nullable Integer footerRows,
    Set<String> missing) {
  public static final Dialect USUAL = new Dialect(null, null, true, 0, null, Set.of());
}
