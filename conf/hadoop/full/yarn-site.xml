<?xml version="1.0"?>
<configuration>
  <property><name>yarn.nodemanager.resource.memory-mb</name><value>3072</value></property>
  <property><name>yarn.resourcemanager.connect.retry-interval.ms</name><value>1000</value></property>
  <property><name>yarn.nm.liveness-monitor.expiry-interval-ms</name><value>20000</value></property>
  <property><name>yarn.am.liveness-monitor.expiry-interval-ms</name><value>120000</value></property>
  <property><name>yarn.client.nodemanager-connect.max-wait-ms</name><value>2000</value></property>
  <property><name>yarn.client.nodemanager-connect.retry-interval-ms</name><value>500</value></property>
  <property><name>yarn.resourcemanager.principal</name><value>hadoop/localhost@SSA.TEST</value></property>
  <property><name>yarn.resourcemanager.keytab</name><value>@HOME@/secrets/hadoop.keytab</value></property>
  <property><name>yarn.nodemanager.principal</name><value>hadoop/localhost@SSA.TEST</value></property>
  <property><name>yarn.nodemanager.keytab</name><value>@HOME@/secrets/hadoop.keytab</value></property>
</configuration>
