<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
  "http://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<node>
  <!--
    An alarm, a reminder or another routine, at /org/jarvis/Assistant/routines/NUMBER. Numbers are
    never reused. One that fires only once is removed when it has. Errors are as for
    org.jarvis.Assistant1, and "undo" takes back a change that was made here.
  -->
  <interface name="org.jarvis.Routine1">
    <!--
      An empty argument leaves that part as it is. "when" is a time, a repeat or an event in words,
      an RFC 3339 time, or a crontab line; a time of day alone keeps the days. Each step is "say" and
      a text, "request" and a sentence, or "task" and what to research, which may open with an agent
      and its time, as in "general 5 min: plan a walk in Leeds".
    -->
    <method name="Change">
      <arg name="name" type="s" direction="in"/>
      <arg name="when" type="s" direction="in"/>
      <arg name="steps" type="a(ss)" direction="in"/>
      <arg name="reply" type="s" direction="out"/>
    </method>

    <!-- Takes its steps now, even if it is off. What it would say is returned and not spoken. -->
    <method name="Run">
      <arg name="reply" type="s" direction="out"/>
    </method>

    <method name="Remove"/>

    <!-- "alarm", "reminder" or "routine". -->
    <property name="Kind" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>

    <!-- Its name or, if it has none, what it does. -->
    <property name="Name" type="s" access="read"/>

    <!-- When it fires, in words for people. -->
    <property name="When" type="s" access="read"/>

    <!-- As for Change. An alarm has none. -->
    <property name="Steps" type="a(ss)" access="read"/>

    <!-- What falls due while this is false is neither fired nor missed. -->
    <property name="Enabled" type="b" access="readwrite"/>

    <!-- The Unix milliseconds of its next firing, or 0 if it is off, waits for an event or was missed. -->
    <property name="Next" type="x" access="read"/>
  </interface>
</node>
