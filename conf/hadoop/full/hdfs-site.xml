<?xml version="1.0"?>
<configuration>
  <property><name>dfs.replication</name><value>2</value></property>
  <property><name>dfs.heartbeat.interval</name><value>1</value></property>
  <property><name>dfs.namenode.heartbeat.recheck-interval</name><value>3000</value></property>
  <property><name>dfs.client.block.write.replace-datanode-on-failure.best-effort</name><value>true</value></property>

  <!-- A name node sees every data node's requests come from 127.0.0.1. -->
  <property><name>dfs.client.use.datanode.hostname</name><value>true</value></property>
  <property><name>dfs.datanode.use.datanode.hostname</name><value>true</value></property>

  <property><name>dfs.nameservices</name><value>ssa</value></property>
  <property><name>dfs.ha.namenodes.ssa</name><value>nn1,nn2</value></property>
  <property><name>dfs.ha.namenode.id</name><value>nn${ssa.node}</value></property>
  <property><name>dfs.ha.standby.checkpoints</name><value>false</value></property>
  <property><name>dfs.namenode.rpc-address.ssa.nn1</name><value>127.0.0.1:@PORTS@00</value></property>
  <property><name>dfs.namenode.rpc-address.ssa.nn2</name><value>127.0.0.2:@PORTS@02</value></property>
  <property><name>dfs.namenode.https-address.ssa.nn1</name><value>127.0.0.1:@PORTS@01</value></property>
  <property><name>dfs.namenode.https-address.ssa.nn2</name><value>127.0.0.2:@PORTS@03</value></property>
  <property><name>dfs.namenode.shared.edits.dir</name><value>file://@HOME@/data/edits</value></property>
  <property><name>dfs.client.failover.proxy.provider.ssa</name><value>org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider</value></property>

  <property><name>dfs.http.policy</name><value>HTTPS_ONLY</value></property>
  <property><name>dfs.datanode.https.address</name><value>${ssa.address}:${ssa.ports}1</value></property>
  <property><name>dfs.block.access.token.enable</name><value>true</value></property>
  <property><name>dfs.data.transfer.protection</name><value>authentication</value></property>
  <property><name>dfs.namenode.kerberos.principal</name><value>hadoop/localhost@SSA.TEST</value></property>
  <property><name>dfs.namenode.keytab.file</name><value>@HOME@/secrets/hadoop.keytab</value></property>
  <property><name>dfs.datanode.kerberos.principal</name><value>hadoop/localhost@SSA.TEST</value></property>
  <property><name>dfs.datanode.keytab.file</name><value>@HOME@/secrets/hadoop.keytab</value></property>
  <property><name>dfs.web.authentication.kerberos.principal</name><value>HTTP/localhost@SSA.TEST</value></property>
  <property><name>dfs.namenode.kerberos.internal.spnego.principal</name><value>HTTP/localhost@SSA.TEST</value></property>
</configuration>
