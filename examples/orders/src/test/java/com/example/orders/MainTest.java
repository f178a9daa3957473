package com.example.orders;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sidekey.embedded.HBaseTest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import org.apache.hadoop.hbase.client.Connection;
import org.junit.jupiter.api.Test;

@HBaseTest
class MainTest {
  @Test
  void printsEveryPage(Connection connection) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    Main.run(new OrderStore(connection), new PrintStream(out, true, UTF_8));

    assertEquals(
        "28 25 22 19 | 16 13 10 7 | 4 1",
        out.toString(UTF_8)
            .replaceAll("Order\\[id=ORD(\\d+),.*\\R", "$1 ")
            .replaceAll("\\R", "| ")
            .strip());
  }
}
