<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>nextev</groupId>
  <artifactId>nextev-shaded</artifactId>
  <version>0.4.0</version>
  <description>The examples, with nextev moved to another package</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>nextev</groupId>
      <artifactId>nextev</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>../../../bindings/java/examples</sourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.0</version>
        <executions>
          <execution><goals><goal>shade</goal></goals></execution>
        </executions>
        <configuration>
          <createDependencyReducedPom>false</createDependencyReducedPom>
          <outputFile>${project.build.directory}/shaded.jar</outputFile>
          <relocations>
            <relocation><pattern>nextev</pattern><shadedPattern>moved.elsewhere</shadedPattern></relocation>
          </relocations>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
