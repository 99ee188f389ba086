## Applets and the command centre

headline = { $look ->
    [listening] Listening
    [thinking] Thinking
    [speaking] Speaking
    [ringing] Ringing
    [muted] Microphone off
    [deaf] Cannot hear
   *[idle] Waiting for “{ $name }”
}
request-withheld = (off the record)
tray-stopped = Jarvis is not running
tray-talk = Talk
tray-stop = Stop
tray-mute = Mute the microphone
tray-dashboard = Open the command centre
hotkey-purpose = Hold to talk to Jarvis

## Trying a part

trial-sentence = Good morning. This is a test of my voice.
trial-question = Reply with the one word "ready".
trial-speaker = You should hear a sentence now.
trial-hearing = The recogniser heard: { $text }
trial-voice = The voice made a sentence in { $milliseconds } ms.
trial-model = { $model } answered in { $milliseconds } ms: { $text }
trial-no-model = There is no such chat model. `jarvisctl setup` adds one.
trial-loud = The level reached { $percent }%, which is loud enough.
trial-quiet = The level reached only { $percent }%. Talk during the test, raise the microphone's level, or choose another.
