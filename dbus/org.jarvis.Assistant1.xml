<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
  "http://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<node>
  <!--
    The assistant, at /org/jarvis/Assistant under the name org.jarvis.Assistant on the session bus.
    The same object is an org.freedesktop.DBus.ObjectManager, whose children are the routines and the
    tasks.

    A text may hold up to 10,000 bytes. A method fails with one of three errors, whose message
    gives the cause: org.jarvis.Error.Invalid, if the request itself is wrong,
    org.jarvis.Error.Unavailable, if a part that it needs is not working, and
    org.jarvis.Error.Failed, if it was refused or could not be done.
  -->
  <interface name="org.jarvis.Assistant1">
    <!-- Takes one typed turn. The reply is returned and not spoken. -->
    <method name="Ask">
      <arg name="text" type="s" direction="in"/>
      <arg name="reply" type="s" direction="out"/>
    </method>

    <!--
      Ask, with more detail. The outcome is "done", "unverified", "failed", "started" or "ask".
      After "ask", the next typed turn within 30 seconds may answer the question in the reply.
      The command is "area.verb" (the first, if "and" joined several),
      "assistant.chat" if a model answered, or empty if the text was not understood. A model may take
      longer than the 25 seconds that many clients wait by default.
    -->
    <method name="Turn">
      <arg name="text" type="s" direction="in"/>
      <arg name="reply" type="s" direction="out"/>
      <arg name="outcome" type="s" direction="out"/>
      <arg name="command" type="s" direction="out"/>
    </method>

    <!--
      Says plain text or Markdown aloud, once any turn is over. Returns when the text is queued.
      Up to 100 may wait.
    -->
    <method name="Say">
      <arg name="text" type="s" direction="in"/>
    </method>

    <!-- Push-to-talk: cuts off any speech, and takes a request that begins within 6 seconds. -->
    <method name="Listen"/>

    <!--
      Hold-to-talk. While the key is down no pause ends the request, and letting go ends it. A press
      of under 0.4 seconds acts as Listen.
    -->
    <method name="Hold">
      <arg name="down" type="b" direction="in"/>
    </method>

    <!--
      All that a panel shows, as applets/overview.d.ts describes it. It returns once the overview's
      revision is another than this one, or after 20 seconds. Begin with 0.
    -->
    <method name="Follow">
      <arg name="revision" type="u" direction="in"/>
      <arg name="json" type="s" direction="out"/>
    </method>

    <!--
      A panel's button: talk, stop, mute or unmute; or, with the id of a row of the overview,
      confirm, deny, cancel-timer, cancel-task, enable-routine or disable-routine; or forget, with
      the id of a memory.
    -->
    <method name="Press">
      <arg name="button" type="s" direction="in"/>
      <arg name="id" type="x" direction="in"/>
      <arg name="reply" type="s" direction="out"/>
    </method>

    <!-- Tries the microphone, speaker, hearing, voice or model. One that fails gives an error. -->
    <method name="Test">
      <arg name="part" type="s" direction="in"/>
      <arg name="finding" type="s" direction="out"/>
    </method>

    <!-- Stops speaking, ringing and listening, and drops what was waiting to be said. -->
    <method name="Stop"/>

    <!--
      Reads the settings again, and tries any model that could not be loaded. Fails if the settings
      have a mistake; the last good ones then stay in force.
    -->
    <method name="Reload"/>

    <!--
      What a text would do, as the JSON object that "jarvisctl explain" prints. Nothing is done.
      "now" is an RFC 3339 time, or empty for the present.
    -->
    <method name="Explain">
      <arg name="text" type="s" direction="in"/>
      <arg name="now" type="s" direction="in"/>
      <arg name="json" type="s" direction="out"/>
    </method>

    <!--
      Calls one tool through the gate, as a program rather than as the user. The arguments are a JSON
      object, and the outcome is as for Turn. After "ask", nothing has happened.
    -->
    <method name="CallTool">
      <arg name="name" type="s" direction="in"/>
      <arg name="arguments" type="s" direction="in"/>
      <arg name="reply" type="s" direction="out"/>
      <arg name="outcome" type="s" direction="out"/>
    </method>

    <!--
      Runs the call with this number in Waiting. Call it only for a person's own act, such as a press
      of a button. The outcome is "failed" if the call is no longer waiting.
    -->
    <method name="Confirm">
      <arg name="id" type="t" direction="in"/>
      <arg name="reply" type="s" direction="out"/>
      <arg name="outcome" type="s" direction="out"/>
    </method>

    <!-- Drops the call with this number in Waiting, if it is still there. -->
    <method name="Deny">
      <arg name="id" type="t" direction="in"/>
    </method>

    <!-- A JSON array of the latest entries that "jarvisctl log" prints, oldest first. -->
    <method name="Log">
      <arg name="count" type="u" direction="in"/>
      <arg name="json" type="s" direction="out"/>
    </method>

    <!--
      For each stage of TurnTimings, over the last 100 spoken turns: its name, the number of turns,
      and its median and worst time in milliseconds.
    -->
    <method name="Stats">
      <arg name="stages" type="a(sudd)" direction="out"/>
    </method>

    <!--
      Makes a routine, and returns its org.jarvis.Routine1 object. The name may be empty. "when" and
      the steps are as for that interface's Change.
    -->
    <method name="AddRoutine">
      <arg name="name" type="s" direction="in"/>
      <arg name="when" type="s" direction="in"/>
      <arg name="steps" type="a(ss)" direction="in"/>
      <arg name="routine" type="o" direction="out"/>
    </method>

    <!-- Fires each routine whose time is "on signal" and this name. Case does not count. -->
    <method name="Signal">
      <arg name="name" type="s" direction="in"/>
    </method>

    <!-- A JSON array with the name, purpose, effect and argument schema of each tool that is on. -->
    <method name="DescribeTools">
      <arg name="json" type="s" direction="out"/>
    </method>

    <!-- "idle", "listening", "thinking", "speaking" or "ringing". -->
    <property name="State" type="s" access="read"/>

    <!--
      While true, the capture device is closed. It survives a restart. If it cannot be saved,
      setting it still takes effect, and fails with org.freedesktop.DBus.Error.Failed.
    -->
    <property name="Muted" type="b" access="readwrite"/>

    <!-- The microphone's level, from 0 (-60 dBFS or less) to 1. Read it as often as you draw it. -->
    <property name="Level" type="d" access="read">
      <annotation name="org.freedesktop.DBus.Property.EmitsChangedSignal" value="false"/>
    </property>

    <!--
      For each of "microphone", "speaker", "recogniser", "router", "voice", "settings", "extensions"
      and "agents", and for "array", "respeaker", "panel", "documents", "activity", "http", "wyoming"
      and "hub" while there is one: its name, whether it works, and either what it is using or what
      is wrong. "database" is there if a damaged one was set aside.
    -->
    <property name="Parts" type="a(sbs)" access="read"/>

    <!--
      For each timer, and each alarm that is ringing or snoozed: its label, whether it is paused, and
      milliseconds. They are the time left if it is paused, and otherwise the Unix time of its ring.
    -->
    <property name="Timers" type="a(sbx)" access="read"/>

    <!-- Each call that waits for a person, for up to 2 minutes: its number, and the call in full. -->
    <property name="Waiting" type="a(ts)" access="read"/>

    <!-- What was missed in the last week: its title, and the Unix milliseconds when it was due. -->
    <property name="Missed" type="a(sx)" access="read"/>

    <!-- The words so far of a spoken request. -->
    <signal name="Draft">
      <arg name="text" type="s"/>
    </signal>

    <!--
      A turn began. Turns count from 1 at each start. The channel is "voice", "typed", "remote" or
      "routine".
    -->
    <signal name="Heard">
      <arg name="turn" type="t"/>
      <arg name="text" type="s"/>
      <arg name="channel" type="s"/>
    </signal>

    <!-- A turn ended. The outcome is as for Turn. -->
    <signal name="Reply">
      <arg name="turn" type="t"/>
      <arg name="text" type="s"/>
      <arg name="outcome" type="s"/>
    </signal>

    <!--
      How long each stage of a turn took. Every turn has "act". A spoken one also has "pause" (the
      silence that ended it), "recognise" (which starts early in that pause) and, if there was a
      spoken reply, "synthesise" (until its first sentence was ready).
    -->
    <signal name="TurnTimings">
      <arg name="turn" type="t"/>
      <arg name="milliseconds" type="a{sd}"/>
    </signal>
  </interface>
</node>
