package dev.sidekey.it.security;

import static org.apache.hadoop.hbase.security.access.Permission.Action.CREATE;
import static org.apache.hadoop.hbase.security.access.Permission.Action.READ;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.cli.Main;
import dev.sidekey.cli.doctor.Check;
import dev.sidekey.cli.doctor.Doctor;
import dev.sidekey.cli.doctor.Finding;
import dev.sidekey.it.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An operator's tools on a secured cluster. */
@SecurityTest
record OperatorTest(SecuredCluster secured) {
  private static final String KRB5_CONF = "java.security.krb5.conf";

  @Test
  void doctorSaysWhichPermissionIsDenied() throws Exception {
    Staff staff = Staff.withoutLabels(secured, Map.of()).fill();
    Caller user = secured.user("user");

    assertThat(denials(new Doctor(null), user)).singleElement().asString().contains("every table");
    secured.grant(user, staff.table(), READ);
    Doctor doctor = new Doctor(staff.name());
    assertThat(denials(doctor, user))
        .hasSize(2)
        .first()
        .asString()
        .contains("descriptor", "CREATE");
    secured.grant(user, staff.table(), CREATE);
    assertThat(denials(doctor, user)).isEmpty();
  }

  private static List<String> denials(Doctor doctor, Caller user) throws IOException {
    List<Finding> faults =
        doctor.examine(user.connection()).stream()
            .filter(finding -> finding.severity() == Finding.Severity.FAULT)
            .toList();
    assertThat(faults)
        .allMatch(fault -> fault.check() == Check.PERMISSIONS && fault.remedy().contains("grant"));
    return faults.stream().map(Finding::cause).toList();
  }

  @Test
  void aQueryLogsInWithTheTicketThatKinitLeft(@TempDir Path directory) throws Exception {
    Staff staff = Staff.withLabels(secured).fill();
    Caller operator = secured.user("operator", staff.table(), READ, CREATE);
    var site = new Configuration(false);
    site.addResource("hbase-site.xml");
    secured
        .cluster()
        .configuration()
        .getValByRegex("authentication$|kerberos.principal$|rpc.protection$|^hbase.zookeeper")
        .forEach(site::set);
    try (Writer xml = Files.newBufferedWriter(directory.resolve("hbase-site.xml"))) {
      site.writeXml(xml);
    }
    List<Path> jars =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getProperty("java.class.path"))
            .filter(entry -> entry.endsWith(".jar"))
            .map(Path::of)
            .toList();

    ChildJvm command =
        ChildJvm.start(
            ChildJvm.OWN_JAVA,
            jars,
            Map.of(
                "HBASE_CONF_DIR", directory.toString(),
                "KRB5CCNAME", secured.kdc().ticketCache(operator.name()).toString()),
            directory.resolve("output"),
            "-D" + KRB5_CONF + "=" + System.getProperty(KRB5_CONF),
            Main.class.getName(),
            "query",
            staff.name().getNameAsString(),
            "city = 'city 3'",
            "--count");

    assertThat(command.output()).contains(Integer.toString(Staff.ROWS / 5));
  }
}
