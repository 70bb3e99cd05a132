<?xml version="1.0"?>
<configuration>
  <property><name>fs.defaultFS</name><value>hdfs://127.0.0.1:@PORTS@00</value></property>
  <property><name>hadoop.tmp.dir</name><value>@HOME@/data/${ssa.node}</value></property>

  <!-- Each daemon of a node gets its own values of these as system properties. -->
  <property><name>ssa.node</name><value>1</value></property>
  <property><name>ssa.address</name><value>127.0.0.${ssa.node}</value></property>
  <property><name>ssa.ports</name><value>@PORTS@3</value></property>
</configuration>
