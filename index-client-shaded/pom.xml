<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sidekey</groupId>
    <artifactId>sidekey</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>index-client-shaded</artifactId>
  <description>The Java client, for use beside hbase-shaded-client</description>

  <dependencies>
    <!-- Copied into this jar, so dependants must not inherit it. -->
    <dependency>
      <groupId>dev.sidekey</groupId>
      <artifactId>index-client</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.sidekey</groupId>
      <artifactId>index-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hbase</groupId>
      <artifactId>hbase-shaded-client</artifactId>
      <version>${hbase.hadoop3.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals><goal>shade</goal></goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes><include>dev.sidekey:index-client</include></includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>dev.sidekey:index-client</artifact>
                  <includes><include>dev/**</include></includes>
                </filter>
              </filters>
              <relocations>
                <!-- Where hbase-shaded-client has the protobuf of its Endpoint API. -->
                <relocation>
                  <pattern>com.google.protobuf</pattern>
                  <shadedPattern>org.apache.hadoop.hbase.shaded.com.google.protobuf</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <!-- What an application has beside this jar. The integration tests run one on it. -->
          <execution>
            <id>hbase-classpath</id>
            <phase>package</phase>
            <goals><goal>build-classpath</goal></goals>
            <configuration>
              <includeScope>provided</includeScope>
              <outputFile>${project.build.directory}/hbase.classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
