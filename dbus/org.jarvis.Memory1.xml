<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
  "http://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<node>
  <!--
    At /org/jarvis/Assistant. Errors are as for org.jarvis.Assistant1. docs/memory.md has the kinds
    and the fields of an item. A limit is from 1 to 1000, and a path starts with /.
  -->
  <interface name="org.jarvis.Memory1">
    <!-- The latest items of a kind, oldest first. With no kind, the facts and preferences that hold. -->
    <method name="List">
      <arg name="kind" type="s" direction="in"/>
      <arg name="limit" type="u" direction="in"/>
      <arg name="json" type="s" direction="out"/>
    </method>

    <!-- The items that best fit the text, best first. An empty kind is any. -->
    <method name="Search">
      <arg name="text" type="s" direction="in"/>
      <arg name="kind" type="s" direction="in"/>
      <arg name="limit" type="u" direction="in"/>
      <arg name="json" type="s" direction="out"/>
    </method>

    <!-- An item and then, for a fact, the request that it was drawn from and its earlier values. -->
    <method name="Show">
      <arg name="id" type="x" direction="in"/>
      <arg name="json" type="s" direction="out"/>
    </method>

    <!-- Forgets these items, and whatever repeats them. If one is not there, it forgets none. -->
    <method name="Forget">
      <arg name="ids" type="ax" direction="in"/>
      <arg name="reply" type="s" direction="out"/>
    </method>

    <!--
      Asks to erase everything that has these words, or is from this time, or both, or all there is.
      Nothing happens until org.jarvis.Assistant1.Confirm is given the number that it returns.
    -->
    <method name="Erase">
      <arg name="about" type="s" direction="in"/>
      <arg name="when" type="s" direction="in"/>
      <arg name="all" type="b" direction="in"/>
      <arg name="waiting" type="t" direction="out"/>
    </method>

    <!--
      Adds a file of JSON lines, whole or not at all. They can be found by their words at once, and
      by meaning when Stats shows nothing unembedded.
    -->
    <method name="Import">
      <arg name="path" type="s" direction="in"/>
      <arg name="added" type="u" direction="out"/>
      <arg name="present" type="u" direction="out"/>
    </method>

    <!-- Writes everything but the passages of documents to a new file, as JSON lines. -->
    <method name="Export">
      <arg name="path" type="s" direction="in"/>
      <arg name="count" type="u" direction="out"/>
    </method>

    <!-- An object: items (a count by kind), unembedded, documents, unread (why, for each) and bytes. -->
    <method name="Stats">
      <arg name="json" type="s" direction="out"/>
    </method>

    <!-- Copies the whole database to a new file. -->
    <method name="BackUp">
      <arg name="path" type="s" direction="in"/>
    </method>

    <!-- Checks a backup, answers, and then starts again with it. The old database is set aside. -->
    <method name="Restore">
      <arg name="path" type="s" direction="in"/>
    </method>

    <!--
      For an applet: the window that has the focus, or two empty strings for none. Call it at each
      change, and each minute while the user is there. It does nothing unless activity.enabled is on,
      which is when org.jarvis.Assistant1.Parts has "activity".
    -->
    <method name="ReportFocus">
      <arg name="application" type="s" direction="in"/>
      <arg name="title" type="s" direction="in"/>
    </method>

    <!-- Whether turns are not being stored. The tools memory.pause and memory.resume change it. -->
    <property name="OffTheRecord" type="b" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="false"/>
    </property>
  </interface>
</node>
