<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.claudejob</groupId>
    <artifactId>claudejob-operator</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>sidecar</artifactId>
  <description>Installs the CLI, reads its stream and keeps the deadline inside the pod</description>

  <dependencies>
    <dependency>
      <groupId>dev.claudejob</groupId>
      <artifactId>core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin><artifactId>maven-dependency-plugin</artifactId></plugin>
    </plugins>
  </build>
</project>
