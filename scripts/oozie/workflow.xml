<?xml version="1.0" encoding="UTF-8"?>
<!-- Joins one day's orders to customers, sums them by country, and merges the day's small input files. -->
<workflow-app xmlns="uri:oozie:workflow:1.0" name="unskew-nightly">
  <parameters>
    <property>
      <name>queue</name>
      <value>default</value>
    </property>
    <property>
      <name>launcherOptions</name>
      <value>-XX:+UseSerialGC</value>
    </property>
  </parameters>

  <global>
    <resource-manager>${resourceManager}</resource-manager>
    <name-node>${nameNode}</name-node>
    <launcher>
      <!-- Oozie ignores these for an action that has a java-opt of its own. -->
      <java-opts>-Dunskew.java.home=${jdk} ${launcherOptions}</java-opts>
      <env>JAVA_HOME=${launcherJdk}</env>
      <queue>${queue}</queue>
    </launcher>
    <configuration>
      <property>
        <name>mapreduce.job.queuename</name>
        <value>${queue}</value>
      </property>
      <property>
        <name>unskew.task.jdk</name>
        <value>${jdk}</value>
      </property>
    </configuration>
  </global>

  <start to="join"/>

  <!-- With "overwrite", a rerun replaces the day's partition and leaves the other days alone. -->
  <action name="join">
    <java>
      <main-class>io.unskew.oozie.OozieMain</main-class>
      <arg>join</arg>
      <arg>o=${data}/orders/ds=${day}</arg>
      <arg>c=${data}/customers</arg>
      <arg>--using</arg>
      <arg>customer_id</arg>
      <arg>--select</arg>
      <arg>o.order_id, o.amount, c.country</arg>
      <arg>--output</arg>
      <arg>${data}/sales</arg>
      <arg>--partition</arg>
      <arg>ds=${day}</arg>
      <arg>--overwrite</arg>
      <capture-output/>
    </java>
    <ok to="any-sales"/>
    <error to="failed"/>
  </action>

  <decision name="any-sales">
    <switch>
      <case to="group">${wf:actionData('join')['rows'] gt 0}</case>
      <default to="end"/>
    </switch>
  </decision>

  <action name="group">
    <shell xmlns="uri:oozie:shell-action:1.0">
      <exec>unskew.sh</exec>
      <argument>groupby</argument>
      <argument>${data}/sales/ds=${day}</argument>
      <argument>--by</argument>
      <argument>country</argument>
      <argument>--select</argument>
      <argument>country, count(*) AS orders, sum(amount) AS amount</argument>
      <argument>--output</argument>
      <argument>${data}/totals</argument>
      <argument>--partition</argument>
      <argument>ds=${day}</argument>
      <argument>--overwrite</argument>
      <env-var>UNSKEW_JAVA_HOME=${jdk}</env-var>
      <file>unskew.sh</file>
      <capture-output/>
    </shell>
    <ok to="merge"/>
    <error to="failed"/>
  </action>

  <action name="merge">
    <java>
      <main-class>io.unskew.oozie.OozieMain</main-class>
      <arg>merge</arg>
      <arg>${data}/orders</arg>
      <arg>--where</arg>
      <arg>ds = '${day}'</arg>
      <arg>--in-place</arg>
      <capture-output/>
    </java>
    <ok to="end"/>
    <error to="failed"/>
  </action>

  <kill name="failed">
    <message>${wf:lastErrorNode()}: ${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>

  <end name="end"/>
</workflow-app>
