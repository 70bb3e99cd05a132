<?xml version="1.0"?>
<configuration>
  <property><name>mapreduce.framework.name</name><value>yarn</value></property>
  <property><name>mapreduce.application.classpath</name><value>@HOME@/etc,@HOME@/jars/*</value></property>
  <property><name>mapreduce.shuffle.port</name><value>${ssa.ports}6</value></property>
  <property><name>mapreduce.jobhistory.address</name><value>127.0.0.1:@PORTS@21</value></property>
  <property><name>yarn.app.mapreduce.am.resource.mb</name><value>1024</value></property>
  <property><name>yarn.app.mapreduce.am.command-opts</name><value>-Xmx512m</value></property>
  <property><name>mapreduce.job.reduce.slowstart.completedmaps</name><value>1.0</value></property>

  <!-- Small jobs spend much of their time waiting for the next poll. -->
  <property><name>yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms</name><value>200</value></property>
  <property><name>mapreduce.client.progressmonitor.pollinterval</name><value>300</value></property>
  <property><name>mapreduce.client.completion.pollinterval</name><value>300</value></property>
</configuration>
