<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <!-- Loopback only, and no web pages. -->
  <property><name>hbase.master.hostname</name><value>localhost</value></property>
  <property><name>hbase.unsafe.regionserver.hostname</name><value>localhost</value></property>
  <property><name>hbase.master.ipc.address</name><value>127.0.0.1</value></property>
  <property><name>hbase.regionserver.ipc.address</name><value>127.0.0.1</value></property>
  <property><name>hbase.master.info.port</name><value>-1</value></property>
  <property><name>hbase.regionserver.info.port</name><value>-1</value></property>

  <!-- So few handlers that one waiting for another would stall the tests. -->
  <property><name>hbase.regionserver.handler.count</name><value>3</value></property>

  <!-- Create, alter, split, move and recover quickly. -->
  <property><name>hbase.procedure.remote.dispatcher.delay.msec</name><value>1</value></property>
  <property><name>hbase.regionserver.msginterval</name><value>100</value></property>
  <property><name>hbase.server.thread.wakefrequency</name><value>1000</value></property>
  <property><name>hbase.hfile.compaction.discharger.interval</name><value>200</value></property>
  <property><name>hbase.master.wait.on.regionservers.interval</name><value>100</value></property>
  <property><name>hbase.client.pause</name><value>3</value></property>
  <property><name>hbase.client.retries.number</name><value>80</value></property>
  <property><name>hbase.client.sync.wait.timeout.msec</name><value>120000</value></property>
  <property><name>hbase.lease.recovery.first.pause</name><value>100</value></property>
  <property><name>hbase.lease.recovery.pause</name><value>100</value></property>
  <property><name>dfs.heartbeat.interval</name><value>1</value></property>
  <property><name>dfs.client.block.write.locateFollowingBlock.initial.delay.ms</name><value>5</value></property>
  <property><name>dfs.client.block.write.locateFollowingBlock.retries</name><value>12</value></property>
  <property><name>replication.source.sleepforretries</name><value>20</value></property>

  <!-- Regions stay where a test puts them. -->
  <property><name>hbase.balancer.period</name><value>86400000</value></property>

  <!-- One DataNode, and a WAL writer that uses only the public API of HDFS. -->
  <property><name>hbase.wal.provider</name><value>filesystem</value></property>
  <property><name>dfs.client.block.write.replace-datanode-on-failure.enable</name><value>false</value></property>

  <!-- All servers share one heap. -->
  <property><name>hfile.block.cache.size</name><value>0.08</value></property>
  <property><name>hbase.regionserver.global.memstore.size</name><value>0.15</value></property>
  <property><name>hbase.hregion.memstore.mslab.chunksize</name><value>262144</value></property>
  <property><name>hbase.hregion.memstore.mslab.max.allocation</name><value>32768</value></property>
</configuration>
