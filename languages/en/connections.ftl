
## The connected services

service = { $name ->
    [home] Home Assistant
    [mqtt] the MQTT broker
    [mail] the mail server
    [contacts] your address book
    [calendar] your calendar
    [spotify] Spotify
    [telegram] Telegram
    [slack] Slack
   *[other] { $name }
}
service-off = { $source } isn't connected. Run jarvisctl connect { $name }
service-no-key = I can't find the password or token for { $source }. Unlock the keyring, or run jarvisctl connect { $name }
service-denied = { $source } refused my login, which may have expired. Run jarvisctl connect { $name }
service-busy = { $source } has had too many requests. Try again in a little while
service-insecure = I can't make a secure connection to { $source }. Its certificate may not be trusted
service-conflict = That has just been changed in { $source }, so I left it alone
service-unanswered = { $source } didn't answer, so I can't tell whether that went through. I haven't tried again
service-said = { $source } refused: { $reason }

## The home

home-is = { $name } is { $state }.
home-is-at = { $name } is { $state }, at { $percent } percent.
home-set-to = { $name } is set to { $degrees } degrees.
home-playing = { $name } is playing { $title }.
home-measures = { $name } measures { $value } { $kind ->
    [humidity] percent humidity
   *[other] degrees
}.
home-amount = { $value } { $unit }
home-sensed = { $sense ->
    [opening-on] open
    [opening-off] closed
    [detector-on] detecting something
    [detector-off] clear
    [lock-on] unlocked
    [lock-off] locked
    [moisture-on] wet
    [moisture-off] dry
    [plain-on] on
   *[plain-off] off
}
home-answer = { $is ->
    [true] Yes
   *[false] No
}, { $state }
home-share = { $count ->
    [0] None of the { $all } is { $state }.
    [one] 1 of { $all } is { $state }: { $names }.
   *[other] { $count } of { $all } are { $state }: { $names }.
}
home-devices = { $count ->
    [0] I know of no devices there.
   *[other] I know of { $count }: { $names }.
}
home-activated = { $name } is activated.
home-started = { $name } has started.
home-many-done = Done, for { $count } devices.
home-unchanged = I told Home Assistant, but { $name } hasn't changed as asked.
home-ask-which = Which device?
home-ask-room = In which room?
home-no-room = I know of no room called { $room }.
home-no-thing = I can't find { $name } in your home.
home-no-thing-in = I can't find { $name } in { $room }.
home-cannot = I can't do that with { $name }.
home-no-colour = I don't know the colour { $colour }.
home-percent-range = That goes from 0 to 100.
home-set-to-what = I need a level, a colour or a temperature.
home-proposal = { $action ->
    [unlock] unlock
    [disarm] disarm
    [activate] activate
    [off] turn off
   *[open] open
} { $names }
home-no-pin = No PIN is set. Ask without one and use the button, or run jarvisctl connect home.
home-wrong-pin = That PIN is wrong.
home-pin-blocked = There have been too many wrong PINs. Ask without one and use the button, or wait a quarter of an hour.
on-change = when { $thing } is { $state }
on-message = on a message to { $topic }
on-message-of = on the message { $payload } to { $topic }
bad-topic = That is not an MQTT topic that I can wait on.
mqtt-needs-value = That tool needs a value of up to { $bytes } bytes.
mqtt-published = The broker has taken the message.

## Mail and messages

mail-unread = { $count ->
    [0] You have no unread mail.
    [one] You have 1 unread message.
   *[other] You have { $count } unread messages.
}{ $all ->
    [true] { "" }
   *[false] { " " }The latest:
}
mail-heading = From { $sender }: { $subject }
mail-no-sender = an unknown sender
mail-no-subject = no subject
mail-no-text = It has no text that I can read.
mail-sent-on = Sent { $day }.
mail-attached = Attached: { $names }.
mail-none-found = I found no such mail in your inbox.
mail-no-search = it can't do that search
mail-found = I found { $count }.
mail-found-many = I found more than { $count }. The latest:
mail-proposal = send mail to { $to }, saying "{ $text }"
mail-proposal-subject = send mail to { $to }, with the subject "{ $subject }", saying "{ $text }"
mail-sent = Sent to { $to }.{ $copy ->
    [true] { "" }
   *[false] { " " }I couldn't put a copy in your Sent folder.
}
mail-drafted = The mail to { $to } is in your Drafts folder.
mail-bad-sender = Your own address in the settings is not a mail address. Run jarvisctl connect mail.
mail-no-reply-address = That mail has no address to reply to.
contact = { $name }, { $address }
contacts-too-large = its files hold over { $megabytes } megabytes
contact-none = I have no address for { $name }.
contacts-found = { $contacts }.
ask-recipient = To whom?
ask-recipient-address = I have no address for { $name }. What is it?
ask-recipient-again = I can't find { $name } there. To whom?
ask-message = What shall it say?
ask-messenger = Through Telegram, Slack or ntfy?
message-proposal = send "{ $text }" to { $to } on { $source }
message-again = { $call }, although the same may have gone out within the last hour
message-sent = Sent to { $to } on { $source }.
message-own-topic = your topic
message-no-way = No messenger is connected. Run jarvisctl connect with telegram, slack or ntfy.
message-too-long = That is longer than the limit of { $bytes } bytes.
ntfy-test = This is a test. Jarvis can send you notifications here.
telegram-welcome = This chat is paired with Jarvis. Write a request, or send a voice note.
telegram-forwarded = I take requests only in your own words, so I have done nothing with that forwarded message.
telegram-stale = That came while I was away, so I have done nothing. Send it again if you still want it.
telegram-late = I couldn't send this at { $time }: { $text }
telegram-not-words = I understand only text and voice notes.
telegram-no-reply = I lost track of that request
voice-note-too-long = A voice note can be up to { $seconds } seconds long.
voice-note-damaged = I can't play that voice note.
voice-note-silent = I heard no words in that voice note.
voice-note-no-decoder = I need opusdec to hear voice notes. Install opus-tools.

## The calendar

agenda = { $count ->
    [0] Your calendar has nothing { $when }.
   *[other] In your calendar { $when }: { $events }.
}
event = { $title } { $when }
event-at = at { $time }
event-all-day = all day
event-in = { $event }, at { $place }.
event-untitled = an untitled event
event-meeting-with = Meeting with { $who }
event-none = I found no such event in your calendar.
event-added = Added { $event } to your calendar.
event-moved = Moved. It is now { $event }.
event-limits = An event's title can have { $bytes } bytes, and it can last a year.
event-bad-repeat = An event can repeat by days, weeks, months or years, at one time of day.
event-one-at-a-time = I can move only a single occurrence. Use your calendar's app for the series.
event-proposal = add { $event }, from the mail from { $sender }, to your calendar
event-proposal-move = make { $old } into { $new }, which its guests may be told of
ask-event = What is the event called?
free-gap = { $day } from { $from } to { $until }
free-gaps = { $count ->
    [0] There is no time left then.
   *[other] You are free { $gaps }.
}
free-never = You aren't free then. You have { $events }.
calendar-read-only = I can only read that calendar.
calendar-partial = That may not be all. { $reason }
calendar-damaged = { $count ->
    [one] One entry is damaged, and I left it out.
   *[other] { $count } entries are damaged, and I left them out.
}
dav-forbidden = I may not make that change there
no-collection = it has no calendar or task list for that { $name }
list-partly = Only some of that was saved. { $reason }
list-on-server = That list lives on your calendar's server. I can empty it, but not delete it.
invitations-none = I found no { $passed ->
    [0] events
   *[other] other events
} in your recent mail that your calendar lacks.
invitations-left = { $count ->
    [0] That was the last.
   *[other] I found { $count } more. Say "next invitation".
}
meeting-soon = { $title } starts in { $length }.
on-meeting = { $length } before each meeting

## Spotify

ask-music = What shall I play?
spotify-nothing = Spotify has nothing for { $words }.
spotify-no-device = Spotify isn't open on any of your devices.
spotify-playing = Playing { $music }.
spotify-unverified = I asked Spotify for { $music }, but it hasn't started.

# Not said, but scored against what was heard, when that is no command.
home-usual-commands = { $domain ->
    [light]
        Turn on the { $name }.
        Turn off the { $name }.
        Set { $name } to red.
        Set { $name } to green.
        Set { $name } to blue.
        Set { $name } to white.
    [switch]
        Turn on the { $name }.
        Turn off the { $name }.
    [scene] Activate { $name }.
    [script] Run { $name }.
    [climate] What's the temperature of the { $name }?
   *[other] What is the { $name }?
}
