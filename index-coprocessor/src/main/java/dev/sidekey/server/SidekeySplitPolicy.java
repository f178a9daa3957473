package dev.sidekey.server;

import dev.sidekey.catalog.Catalog;
import dev.sidekey.server.hbase.DelegatingSplitPolicy;

/** The table's own split policy, except that it hands both daughters the entries. */
public final class SidekeySplitPolicy extends DelegatingSplitPolicy {
  public SidekeySplitPolicy() {
    super(Catalog.INDEX_FAMILY, Catalog.OWN_SPLIT_POLICY);
  }
}
