<?xml version="1.0"?>
<configuration>
  <property><name>ssl.server.keystore.location</name><value>@HOME@/secrets/server.p12</value></property>
  <property><name>ssl.server.keystore.type</name><value>pkcs12</value></property>
  <property><name>ssl.server.keystore.password</name><value>@PASSWORD@</value></property>
</configuration>
