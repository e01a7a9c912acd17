<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tidepool</groupId>
    <artifactId>tidepool</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tidepool-examples</artifactId>
  <description>An app that books finished workpieces into an SQL table</description>

  <dependencies>
    <dependency>
      <groupId>dev.tidepool</groupId>
      <artifactId>tidepool-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tidepool</groupId>
      <artifactId>tidepool-twins</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.tidepool</groupId>
      <artifactId>tidepool-simulation</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
