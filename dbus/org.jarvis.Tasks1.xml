<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
  "http://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<node>
  <!-- At /org/jarvis/Assistant. Errors are as for org.jarvis.Assistant1. -->
  <interface name="org.jarvis.Tasks1">
    <!--
      Queues a background task, and returns its org.jarvis.Task1 object. An empty agent is the
      researcher, and 0 is the agent's own budget. If that agent is already working on the same
      request, that task is returned.
    -->
    <method name="Start">
      <arg name="agent" type="s" direction="in"/>
      <arg name="request" type="s" direction="in"/>
      <arg name="minutes" type="u" direction="in"/>
      <arg name="steps" type="u" direction="in"/>
      <arg name="task" type="o" direction="out"/>
    </method>

    <!-- The name and the description of each agent. -->
    <method name="ListAgents">
      <arg name="agents" type="a(ss)" direction="out"/>
    </method>
  </interface>
</node>
