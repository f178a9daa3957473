package dev.sidekey.client.rpc;

import dev.sidekey.bytes.ByteRange;
import java.util.List;

/** The key ranges to ask one server for, in order. */
public record Share(String server, List<ByteRange> ranges) {}
