# shellcheck shell=bash
# What the tests of each desktop share. It runs in the box, as its user.
# The caller defines: sees TEXT, click NAME, type_request TEXT, shoot NAME.

export DBUS_SESSION_BUS_ADDRESS=unix:path=$XDG_RUNTIME_DIR/bus

# soon WHAT COMMAND...: the command must succeed within half a minute.
soon() {
  local deadline=$((SECONDS + 30))
  until "${@:2}" &>/dev/null; do
    if [ $SECONDS -ge $deadline ]; then
      "${@:2}" || true
      shoot failure
      journalctl --user --no-pager -n 20 -o cat >&2
      echo "not ok: $1" >&2
      exit 1
    fi
    sleep 0.3
  done
  echo "ok: $1"
}
prints() { [[ $("${@:2}" 2>&1) == *"$1"* ]]; }
never() { ! "$@"; }
start() { systemd-run --user --quiet --collect --unit "$@"; }

# replies REQUEST REPLY: Jarvis's first answer must hold that reply.
replies() {
  local reply
  reply=$(jarvisctl ask "$1" 2>&1) || true
  if [[ $reply == *"$2"* ]]; then echo "ok: $1 -> $reply"; else
    shoot failure
    journalctl --user --no-pager -n 20 -o cat >&2
    echo "not ok: $1 -> $reply" >&2
    exit 1
  fi
}

prepare_jarvis() {
  systemctl --user daemon-reload
  systemctl --user start pipewire wireplumber
  start card pw-loopback --channels 1 --capture-props 'node.name=room media.class=Audio/Sink' \
    --playback-props 'node.name=mic media.class=Audio/Source'
  mkdir -p .config/jarvis
  printf '[activity]\nenabled = true\n[tools]\n"list.clear" = "ask"\n' >.config/jarvis/config.toml
}

drive_the_applet() {
  soon "it says that Jarvis is not running" sees "Jarvis is not running"
  shoot stopped
  click "Start Jarvis"
  soon "its button starts Jarvis" sees "Waiting for"
  type_request "set a pasta timer for 12 minutes"
  soon "a typed request is answered" sees "Pasta timer set for 12 minutes."
  soon "the timer counts down" sees "11:5"
  jarvisctl task start --agent general "Plan a week of vegetarian dinners" >/dev/null
  soon "a task shows" sees "Plan a week of vegetarian dinners"
  click "Topic watch"
  soon "a switch turns a routine on" prints "b true" busctl --user get-property org.jarvis.Assistant \
    /org/jarvis/Assistant/routines/3 org.jarvis.Routine1 Enabled
  shoot idle

  jarvisctl ask "add <b>milk</b> to my shopping list" >/dev/null
  soon "markup stays text" sees "<b>milk</b>"
  for answer in Deny Confirm; do
    soon "the list is whole" prints milk jarvisctl ask "read my shopping list"
    jarvisctl ask "clear my shopping list" >/dev/null || true
    soon "a confirmation shows" sees "list.clear, with list"
    shoot confirmation
    click $answer
    soon "$answer settles it" never sees "Needs your confirmation"
  done
  soon "the confirmed call has run" sees "now empty"

  click Talk
  soon "Talk opens the microphone" sees Listening
  shoot listening
  click Stop
  click Mute
  soon "Mute closes it" prints '"muted":true' jarvisctl status --json
  shoot muted
  click "Cancel Plan a week of vegetarian dinners"
  soon "a task is cancelled" prints cancelled jarvisctl task
  click "Cancel Pasta timer"
  soon "a timer is cancelled" prints '"timers":[]' jarvisctl status --json

  systemctl --user stop jarvis
  soon "it notices a stop" sees "Jarvis is not running"
  sleep 3
  soon "it does not start Jarvis again" prints inactive systemctl --user is-active jarvis
  systemctl --user start jarvis
  soon "it notices a start" sees "Microphone off"
  jarvisctl unmute >/dev/null
  jarvisctl ask "set a pasta timer for 12 minutes" >/dev/null
}

# The caller defines: editor_is STATE, which asks the window manager itself.
drive_the_desktop() {
  local editor=${1:?}
  mkdir -p Pictures
  convert -size 64x64 xc:teal "Pictures/it's teal.png"
  jarvisctl config set files.folders '["~/Pictures"]' >/dev/null
  jarvisctl config set activity.enabled true >/dev/null
  replies "open the text editor" "Opened $editor."
  soon "it is a unit of its own" prints app-jarvis-gnome_text_editor systemctl --user list-units
  replies "maximise the text editor" Maximised
  soon "it is maximised" editor_is maximised
  replies "tile this window to the right" Moved
  soon "it is on the right" editor_is right
  # The applets look at the focus every two seconds.
  sleep 3
  replies "minimise the text editor" Minimised
  soon "it is minimised" editor_is minimised
  soon "the timeline has it" prints "Text Editor" jarvisctl memory list activity
  replies "open the text editor" "Here's"
  replies "what apps are open" "$editor"
  replies "copy pears to the clipboard" Copied.
  replies "read my clipboard" pears
  replies "turn on dark mode" "Dark mode is on."
  replies "set the wallpaper to teal" "The wallpaper is it's teal.png."
  shoot desktop
  replies undo Undone
  replies undo "Dark mode is off."
}
