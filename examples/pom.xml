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
  <artifactId>examples</artifactId>
  <packaging>pom</packaging>
  <description>Builds the example application against the installed artifacts</description>

  <properties>
    <skipTests>false</skipTests>
  </properties>

  <!-- What to install. HBase and the rest are read from where they already are. -->
  <dependencies>
    <dependency>
      <groupId>dev.sidekey</groupId>
      <artifactId>index-client</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.sidekey</groupId>
      <artifactId>index-coprocessor</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.sidekey</groupId>
      <artifactId>index-embedded</artifactId>
      <exclusions>
        <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-invoker-plugin</artifactId>
        <version>3.10.1</version>
        <configuration>
          <projectsDirectory>${project.basedir}</projectsDirectory>
          <pomIncludes><pomInclude>orders/pom.xml</pomInclude></pomIncludes>
          <cloneProjectsTo>${project.build.directory}/built</cloneProjectsTo>
          <localRepositoryPath>${project.build.directory}/repository</localRepositoryPath>
          <properties>
            <!-- What this build has downloaded is read from there, and never written to. -->
            <maven.repo.local.tail>${settings.localRepository}</maven.repo.local.tail>
          </properties>
          <goals><goal>verify</goal></goals>
          <streamLogsOnFailures>true</streamLogsOnFailures>
          <failIfNoProjects>true</failIfNoProjects>
          <skipInstallation>${skipTests}</skipInstallation>
          <skipInvocation>${skipTests}</skipInvocation>
        </configuration>
        <executions>
          <execution>
            <goals><goal>install</goal><goal>run</goal></goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes><include>orders/src/**/*.java</include></includes>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Runs the application's tests once more, on the oldest Java that they must pass on. -->
    <profile>
      <id>java17</id>
      <activation>
        <property><name>env.JAVA17_HOME</name></property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-invoker-plugin</artifactId>
            <executions>
              <execution>
                <id>java17</id>
                <goals><goal>run</goal></goals>
                <configuration>
                  <cloneProjectsTo>${project.build.directory}/built-17</cloneProjectsTo>
                  <properties><jvm>${env.JAVA17_HOME}/bin/java</jvm></properties>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
