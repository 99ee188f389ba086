<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
  "http://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<node>
  <!--
    A background task, at /org/jarvis/Assistant/tasks/NUMBER. Numbers are never reused. The latest
    200 that have ended stay. Errors are as for org.jarvis.Assistant1.
  -->
  <interface name="org.jarvis.Task1">
    <!-- Adds something to look into, from the next step on. -->
    <method name="Steer">
      <arg name="text" type="s" direction="in"/>
      <arg name="reply" type="s" direction="out"/>
    </method>

    <!-- Has it write up what it has. It returns at once. -->
    <method name="Finish">
      <arg name="reply" type="s" direction="out"/>
    </method>

    <!-- Stops it, with no report. Its steps are kept. -->
    <method name="Cancel">
      <arg name="reply" type="s" direction="out"/>
    </method>

    <!-- Queues it again, if it was cancelled. -->
    <method name="Resume">
      <arg name="reply" type="s" direction="out"/>
    </method>

    <property name="Agent" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>

    <property name="Request" type="s" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>

    <!-- The steps and the seconds that it may use. -->
    <property name="Budget" type="(uu)" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="const"/>
    </property>

    <!-- The steps that are saved, and the seconds that they took. -->
    <property name="Used" type="(uu)" access="read"/>

    <!-- "queued", "running", "paused", "done", "failed" or "cancelled". It is signalled last. -->
    <property name="State" type="s" access="read"/>

    <!-- What it is doing or waiting for, or how it ended. It may hold words from a web page. -->
    <property name="Activity" type="s" access="read"/>

    <!-- What has gone wrong on the way, such as a page that could not be read. -->
    <property name="Notes" type="as" access="read"/>

    <!-- The path of its report, in Markdown, or empty. A failed task may have one too. -->
    <property name="Report" type="s" access="read"/>
  </interface>
</node>
