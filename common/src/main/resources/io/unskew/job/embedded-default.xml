<?xml version="1.0" encoding="UTF-8"?>
<!-- Stands in for core-default.xml inside the local runner: the defaults that it needs and Hadoop's code lacks. -->
<configuration>
  <property>
    <name>fs.AbstractFileSystem.file.impl</name>
    <value>org.apache.hadoop.fs.local.RawLocalFs</value>
  </property>
</configuration>
