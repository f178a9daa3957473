/** HBase and Elasticsearch, each in a process of its own and on loopback. */
@NullMarked
package dev.sidekey.bench.servers;

import org.jspecify.annotations.NullMarked;
