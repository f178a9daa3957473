<?xml version="1.0" encoding="UTF-8"?>
<!-- Stands for an application's own file. A client that obeyed it would miss the embedded HBase. -->
<configuration>
  <property><name>hbase.client.registry.impl</name><value>example.NoSuchRegistry</value></property>
  <property><name>hbase.client.connection.impl</name><value>example.NoSuchConnection</value></property>
  <property><name>hbase.rootdir</name><value>no-such-scheme:///hbase</value></property>
  <property><name>hbase.wal.dir</name><value>no-such-scheme:///wal</value></property>
</configuration>
