<?xml version="1.0"?>
<configuration>
  <property><name>mapreduce.jobhistory.principal</name><value>hadoop/localhost@SSA.TEST</value></property>
  <property><name>mapreduce.reduce.shuffle.connect.timeout</name><value>3000</value></property>
</configuration>
