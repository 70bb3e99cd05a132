<?xml version="1.0"?>
<configuration>
  <property><name>dfs.replication</name><value>1</value></property>
  <property><name>dfs.namenode.safemode.extension</name><value>0</value></property>
  <property><name>dfs.namenode.http-address</name><value>127.0.0.1:@PORTS@01</value></property>
  <property><name>dfs.datanode.hostname</name><value>${ssa.address}</value></property>
  <property><name>dfs.datanode.address</name><value>${ssa.address}:${ssa.ports}0</value></property>
  <property><name>dfs.datanode.http.address</name><value>${ssa.address}:${ssa.ports}1</value></property>
  <property><name>dfs.datanode.ipc.address</name><value>${ssa.address}:${ssa.ports}2</value></property>
</configuration>
