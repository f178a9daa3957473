<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <!-- Loopback only, and no web UI. -->
  <property><name>hbase.master.hostname</name><value>localhost</value></property>
  <property><name>hbase.unsafe.regionserver.hostname</name><value>localhost</value></property>
  <property><name>hbase.master.ipc.address</name><value>127.0.0.1</value></property>
  <property><name>hbase.regionserver.ipc.address</name><value>127.0.0.1</value></property>
  <property><name>hbase.master.info.port</name><value>-1</value></property>
  <property><name>hbase.regionserver.info.port</name><value>-1</value></property>

  <!-- The forked JVM's system property is empty in a run without Sidekey. -->
  <property><name>hbase.procedure.master.classes</name><value>${suite.observer.installer}</value></property>

  <!-- HBase's tests create tables with sizes that the sanity checks reject. -->
  <property><name>hbase.table.sanity.checks</name><value>false</value></property>

  <!-- Shorter intervals and fewer threads than in production. -->
  <property><name>hbase.procedure.remote.dispatcher.delay.msec</name><value>1</value></property>
  <property><name>hbase.regionserver.msginterval</name><value>100</value></property>
  <property><name>hbase.server.thread.wakefrequency</name><value>1000</value></property>
  <property><name>hbase.master.wait.on.regionservers.interval</name><value>100</value></property>
  <property><name>hbase.regionserver.handler.count</name><value>5</value></property>
  <property><name>hbase.client.pause</name><value>25</value></property>
  <property><name>dfs.client.block.write.locateFollowingBlock.initial.delay.ms</name><value>5</value></property>
  <property><name>dfs.client.block.write.locateFollowingBlock.retries</name><value>12</value></property>

  <!-- A WAL writer that uses only the public API of HDFS. -->
  <property><name>hbase.wal.provider</name><value>filesystem</value></property>
</configuration>
