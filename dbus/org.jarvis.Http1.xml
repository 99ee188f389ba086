<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
  "http://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<node>
  <!-- At /org/jarvis/Assistant. Who may use the HTTP API. Errors are as for org.jarvis.Assistant1. -->
  <interface name="org.jarvis.Http1">
    <!--
      A link that pairs one browser, within five minutes. Unless it is for a remote device, only
      this user's own programs can use it. The fingerprint is the SHA-256 of the certificate, in hex.
    -->
    <method name="Invite">
      <arg name="remote" type="b" direction="in"/>
      <arg name="link" type="s" direction="out"/>
      <arg name="fingerprint" type="s" direction="out"/>
    </method>

    <!-- A token for a program. It is not shown again. -->
    <method name="Issue">
      <arg name="name" type="s" direction="in"/>
      <arg name="token" type="s" direction="out"/>
    </method>

    <!-- A JSON array, in which each device has id, name, paired and expires. -->
    <method name="ListDevices">
      <arg name="json" type="s" direction="out"/>
    </method>

    <!-- Withdraws a device's token, and closes its connections. -->
    <method name="Revoke">
      <arg name="device" type="x" direction="in"/>
    </method>
  </interface>
</node>
