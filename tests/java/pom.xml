<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>nextev</groupId>
  <artifactId>nextev-all</artifactId>
  <version>0.4.0</version>
  <packaging>pom</packaging>
  <description>Builds every Java artifact in one go, so that none needs installing</description>
  <modules>
    <module>../../bindings/java</module>
    <module>../../bindings/java/ssj</module>
    <module>../bench/java</module>
    <module>shaded</module>
  </modules>
</project>
