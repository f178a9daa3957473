<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sidekey</groupId>
    <artifactId>hbase-versions</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>hbase-2.6.1</artifactId>
  <packaging>pom</packaging>

  <properties>
    <hbase.version>2.6.1-hadoop3</hbase.version>
  </properties>
</project>
