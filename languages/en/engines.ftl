# Other engines, and other rooms. replies.ftl says how these are written.

hearing-stands-in = My speech recogniser isn't working, so I'm using the built-in one.
voice-stands-in = My usual voice isn't answering, so I'm using this one.
cannot-speak = Jarvis could not say something aloud
live-stands-in = Gemini Live isn't working: { $reason }.
prompt-language = (Reply in the language that the user spoke, whose code is "{ $code }".)
prompt-meanwhile =
    (Since your last answer, the computer handled these itself:
    { $turns })

## Rooms

the-hub = the hub
hub-away = That needs the hub, and I can't reach it.
hub-lost = I lost the hub, so I don't know whether that worked.
room-silent = The room didn't answer, so I don't know whether that worked.
no-rooms = No other room has joined.
ask-announcement = What should I tell them?
announced = Sent to { $rooms }.
not-announced = It may not have reached { $rooms }.
