<?xml version="1.0"?>
<configuration>
  <property><name>fs.defaultFS</name><value>hdfs://ssa</value></property>
  <property><name>hadoop.security.authentication</name><value>kerberos</value></property>
  <property><name>hadoop.http.authentication.type</name><value>kerberos</value></property>
  <property><name>hadoop.http.authentication.kerberos.principal</name><value>HTTP/localhost@SSA.TEST</value></property>
  <property><name>hadoop.http.authentication.kerberos.keytab</name><value>@HOME@/secrets/hadoop.keytab</value></property>
  <property><name>hadoop.http.authentication.signature.secret.file</name><value>@HOME@/secrets/password</value></property>
  <property><name>hadoop.user.group.static.mapping.overrides</name><value>hadoop=supergroup;builder=users</value></property>

  <!-- What is lost should be noticed in seconds. -->
  <property><name>ipc.client.connect.max.retries</name><value>2</value></property>
  <property><name>ipc.client.connect.retry.interval</name><value>300</value></property>
</configuration>
