<?xml version="1.0"?>
<configuration>
  <!-- Any cluster that builds models wants these two. Tasks share memory-mapped tables, and -->
  <!-- without them YARN charges each task for the whole of every table. -->
  <property><name>yarn.nodemanager.vmem-check-enabled</name><value>false</value></property>
  <property><name>yarn.nodemanager.container-monitor.procfs-tree.smaps-based-rss.enabled</name><value>true</value></property>

  <!-- Room for an application master and three tasks. -->
  <property><name>yarn.nodemanager.resource.memory-mb</name><value>7168</value></property>
  <property><name>yarn.nodemanager.resource.cpu-vcores</name><value>4</value></property>
  <property><name>yarn.nodemanager.aux-services</name><value>mapreduce_shuffle</value></property>
  <property><name>yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage</name><value>99</value></property>
  <property><name>yarn.nodemanager.log-dirs</name><value>@HOME@/logs/userlogs-${ssa.node}</value></property>
  <property><name>yarn.nodemanager.admin-env.JAVA_TOOL_OPTIONS</name><value>@JAVA_OPTIONS@ -Dssa.node=${ssa.node}</value></property>
  <property><name>yarn.resourcemanager.nodemanagers.heartbeat-interval-ms</name><value>200</value></property>
  <property><name>yarn.application.classpath</name><value>@HOME@/etc,@HOME@/jars/*</value></property>

  <property><name>yarn.resourcemanager.hostname</name><value>127.0.0.1</value></property>
  <property><name>yarn.resourcemanager.address</name><value>127.0.0.1:@PORTS@10</value></property>
  <property><name>yarn.resourcemanager.scheduler.address</name><value>127.0.0.1:@PORTS@11</value></property>
  <property><name>yarn.resourcemanager.resource-tracker.address</name><value>127.0.0.1:@PORTS@12</value></property>
  <property><name>yarn.resourcemanager.admin.address</name><value>127.0.0.1:@PORTS@13</value></property>
  <property><name>yarn.resourcemanager.webapp.address</name><value>127.0.0.1:@PORTS@14</value></property>
  <property><name>yarn.nodemanager.address</name><value>${ssa.address}:${ssa.ports}3</value></property>
  <property><name>yarn.nodemanager.localizer.address</name><value>${ssa.address}:${ssa.ports}4</value></property>
  <property><name>yarn.nodemanager.webapp.address</name><value>${ssa.address}:${ssa.ports}5</value></property>
</configuration>
