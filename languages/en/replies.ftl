# Everything that Jarvis says, in Fluent: https://projectfluent.org/fluent/guide/
# A reply gets a capital at its start, so one that may open with a name needs none here.

## Pieces of sentences

all-of = { $most } and { $last }
one-of = { $most } or { $last }
more = { $count } more
the = the { $thing }
length = { $count } { $unit }{ $count ->
    [one] { "" }
   *[other] s
}
length-adjective = { $count } { $unit }
count-of = { $count } { $kind }{ $count ->
    [one] { "" }
   *[other] s
}
date = { $weekday } the { $day } of { $month }
yesterday = yesterday
today = today
tomorrow = tomorrow
now = right now
on-day = on { $day }
moment = { $day } at { $time }
negative = minus { $number }
did = { $verb ->
    [pause] paused
    [resume] resumed
    [stop] stopped
   *[cancel] cancelled
}
was = { $subject } { $did }.

## The conversation and the gate

not-a-command = I can't do that without a chat model.
small-talk = { $topic ->
    [greeting] Hello. Ask what I can do, if you'd like some ideas.
    [health] Very well, thank you.
    [night] Good night.
    [self] I'm a voice assistant, and I run on this machine.
    [help] I can set timers, alarms and reminders, keep lists and notes, remember things, do sums, and tell you the weather and the news. With a chat model I can converse too. To add one, run jarvisctl setup.
    [microphone] To close my microphone, press mute in the panel, or run jarvisctl mute.
   *[other] Your { $topic } isn't connected. To connect it, run jarvisctl connect { $topic }.
}
stopped = Stopped.
dismissed = Very well.
nothing-to-repeat = I haven't said anything yet.
ask-which = Which one: { $options }?
ask-among = You have { $count } { $kind }s. Which one?
gone = That one is no longer there.
at-limit = You have { $count } { $kind }s, which is the limit.
too-long = That name is longer than the limit of { $bytes } bytes.
no-tool = I have no tool called { $name }.
malformed = That request is malformed: { $error }.
tool-crashed = Something went wrong, so I don't know whether that worked.
tool-late = That is taking too long, so I don't know whether it worked.
stopping = I am shutting down.
unsaved = I couldn't save that, because { $reason }. Nothing has changed.
disk-full = the disk is full
disk-read-only = the disk is read-only
disk-damaged = my database is damaged
disk-error = the disk reported an error
undone = Undone: { $reply }
nothing-to-undo = There is nothing to undo.
changed-since = I can't undo this, because it has changed since: { $reply }

## The clock

time = It's { $time }.
time-in = It's { $time } in { $place }.
time-on-another-day = It's { $time } on { $day } in { $place }.
the-date = { $days ->
    [0] It's
    [-1] It was
   *[other] That's
} { $date }.
until = { $seconds ->
    [0] That's today.
   *[other] That's in { $length }, { $moment }.
}

## Timers

named-timer = { $name } timer
ask-length = For how long?
timer-range = A timer can run from 1 second to { $days } days.
timer-set = Timer set for { $length }.
named-timer-set = { $name } timer set for { $length }.
no-timers = You have no timers.
no-such-timer = You have no { $name } timer.
timer-has = The { $label } has { $left } left.
timer-has-only = The { $label } has only { $left } left.
timer-is-paused = The { $label } is paused with { $left } left.
timer-is-done = The { $label } is done.
timer-changed = { $label } { $did } with { $left } left.
timer-cannot-be = That can't be { $did }. { $progress }
no-timer-can-be = None of your timers can be { $did }.
timer-done = Your { $label } is done.
timer-ended = Your { $label } ended { $length } ago.
pomodoro = pomodoro
pomodoro-break = pomodoro break
pomodoro-set = Pomodoro started: four rounds of { $work }, with breaks of { $rest }.
pomodoro-rest = Time for a break of { $length }.
pomodoro-work = Back to work. This is round { $round }.
pomodoro-over = That was the last round. Take a long break.
snoozed = Snoozed for { $length }.
nothing-ringing = Nothing is ringing.

## Alarms, reminders and routines

alarm = alarm
named-alarm = { $name } alarm
alarm-for = the { $title } { $when }
routine-when = { $title }, { $when }
step-say = say "{ $text }"
alarm-set = { $title } set: { $when }.
reminder-set = I'll remind you { $when }: { $title }.
routine-set = Scheduled { $when }: { $title }.
routine-did = { $verb ->
    [turn-on] Turned on
    [turn-off] Turned off
    [cancel] Cancelled
    [change-paused] Changed, but still off
   *[change] Changed
}: { $what }
skipped-once = Skipped this time only: { $what }.
skip-only-next = That one repeats, and I can skip only its next time.
ask-when = For when?
ask-time = At what time?
ask-new-time = To when?
ask-reminder = What should I remind you of?
none-of = You have no { $kind }s.
none-like = No { $kind } of yours fits "{ $words }".
you-have = You have { $count }: { $items }.
is-off = { $what }, turned off
snoozed-until = An alarm is snoozed until { $time }.
due-today = { $count ->
    [0] Nothing more is due today.
   *[other] Still due today: { $items }.
}
you-missed = You missed: { $items }.
nothing-missed = You haven't missed anything.
routine-limits = A routine takes 1 to { $steps } steps and an alarm none, and each text 1 to { $bytes } bytes.
no-nested-routines = One routine can't run another.
already-running = That routine is running already.
step-failed = I couldn't do "{ $request }". { $reason }
step-unclear = "{ $request }" needs more detail than the routine gives.
alarm-rings = This is your { $label }.
alarm-rang = Your { $label } was due { $length } ago.
reminder = Reminder: { $text }
late-reminder = Reminder, from { $time }: { $text }
nothing-to-report = There is nothing to report.

time-unreadable = I didn't understand that time.
no-such-time = There is no such time of day.
no-such-date = There is no such date.
ambiguous-date = That date could be read two ways. Please name the month.
wrong-weekday = That date is { $date }.
time-past = That time has already passed.
too-often = A repeat must be at least 1 minute apart.
too-far = That is more than 10 years away.
bad-crontab = That is not a crontab line. It needs five fields: minute, hour, day, month and weekday.

every-length = { $seconds ->
    [60] every minute
    [3600] every hour
   *[other] every { $length }
}
every-day = every { $step ->
    [one] day
   *[other] { $step } days
}
every-weekday = every weekday
every-weekend = every weekend
every-week = every { $step ->
    [one] { $days }
   *[other] { $step } weeks on { $days }
}
every-month = every { $step ->
    [one] month
   *[other] { $step } months
} on the { $day }
every-year = every { $step ->
    [one] year
   *[other] { $step } years
} on the { $day } of { $month }
last-day = last day
nth-weekday = { $nth ->
    [1] first
    [2] second
    [3] third
    [4] fourth
   *[other] last
} { $weekday }
starting = { $when }, starting { $date }
between = { $every } from { $from } to { $until }, { $days }
by-crontab = by the crontab line { $line }
on-startup = at start-up
on-first-wake = at the day's first wake word
on-quiet = after { $length } of quiet
on-resume = on resume
on-signal = on the signal { $name }
on-limits = when { $limits }
limit = the { $gauge } is { $side } { $value }

## Notifications

button-snooze = Snooze
button-done = Done
is-done = { $label } is done
missed = Missed: { $title }
missed-when = It was due { $when }.
missed-more = { $count } more were missed
missed-more-hint = "jarvisctl status" lists them.

## Lists and notes

first-list = shopping
no-lists = You have no lists.
no-such-list = You have no { $list } list.
ask-list = Which list?
ask-which-list = Which list: { $lists }?
ask-list-name = What should the list be called?
ask-add = What should I add?
ask-remove = What should I take off?
list-limits = I keep up to { $lists } lists of { $items } things, each up to { $bytes } bytes long.
added = Added { $items } to your { $list } list.
already-listed = Your { $list } list already has { $items }.
had-already = It already had { $items }.
removed = Took { $items } off your { $list } list.
listed = Your { $list } list has { $items }.
not-listed = Your { $list } list doesn't have { $items }.
list-holds = Your { $list } list { $count ->
    [0] is empty
    [one] has 1 thing: { $items }
   *[other] has { $count } things: { $items }
}.
cleared = Your { $list } list is now empty. It had { $count }.
list-made = Your { $list } list is ready.
list-exists = You already have a { $list } list, with { $count } on it.
list-deleted = Deleted your { $list } list, which had { $count } on it.
lists = { $count ->
    [one] You have 1 list
   *[other] You have { $count } lists
}: { $lists }.

ask-note = What should the note say?
noted = Noted: { $text }
note = { $day }: { $text }
older-notes = { $count ->
    [one] There is 1 older note.
   *[other] There are { $count } older notes.
}
no-notes = You have no notes.
no-notes-about = You have no notes about { $about }.
several-notes = { $count } notes fit that. Give me more of the words of the one you mean.
notes-deleted = { $count ->
    [one] Deleted the note: { $text }
   *[other] Deleted { $count } notes.
}
note-limits = I keep up to { $notes } notes, each up to { $bytes } bytes long.

## Sums and chance

ask-sum = What should I work out?
sum = It's { $precision ->
    [rounded] about { $answer }
   *[exact] { $answer }
}.
converted = { $given } is { $precision ->
    [rounded] about { $answer }
   *[exact] { $answer }
}.
power-of-ten = { $digits } times 10 to the power of { $power }
sum-unreadable = I didn't understand that sum.
sum-by-zero = Nothing can be divided by zero.
sum-undefined = That has no answer among the real numbers.
sum-too-large = That is too large for me to work out.
unknown-unit = I don't know the unit "{ $unit }".
unlike-units = { $from } and { $to } measure different things.
heads = Heads.
tails = Tails.
rolled = I rolled { $rolls }{ $count ->
    [one] .
   *[other] , which makes { $total }.
}
dice-limits = I can roll 1 to { $dice } dice, with 2 to { $sides } sides.
picked = I pick { $number }.

## The weather and the news

web-unreachable = I can't reach { $source }. The network may be down
web-slow = { $source } took too long to answer
web-refused = { $source } answered with error { $status }
web-too-large = { $source } sent more than I can read
web-unreadable = { $source } sent something that I can't read
the-service = { $endpoint ->
    [search] the service that finds towns
   *[forecast] the weather service
}
the-feed = the news feed at { $host }

ask-city = For which town?
no-city = I don't know your town. Set it with: jarvisctl config set weather.city.
unknown-place = I can't find a place called { $place }.
no-forecast = I have no forecast of that. They reach 16 days ahead.
weather-in = { $when } in { $place }: { $weather }.
weather-then = { $when }: { $weather }.
weather-at = { $degrees } degrees and { $sky }
weather-on = { $sky }, with a high of { $high } and a low of { $low }
with-chance = { $weather }, and { $chance ->
    [0] no chance of { $kind }
   *[other] the chance of { $kind } is { $chance } percent
}
wind-now = the wind is { $speed } { $unit ->
    [mph] mph
   *[kmh] km/h
}
wind-on = the wind reaches { $speed } { $unit ->
    [mph] mph
   *[kmh] km/h
}
humidity = the humidity is { $percent } percent
sun = the sun rises at { $rise } and sets at { $set }
# WMO weather codes, as Open-Meteo uses them.
sky = { $code ->
    [0] clear
    [1] mainly clear
    [2] partly cloudy
    [3] overcast
    [45] foggy
    [48] freezing fog
    [51] light drizzle
    [53] drizzle
    [55] heavy drizzle
    [56] light freezing drizzle
    [57] freezing drizzle
    [61] light rain
    [63] rain
    [65] heavy rain
    [66] light freezing rain
    [67] freezing rain
    [71] light snow
    [73] snow
    [75] heavy snow
    [77] snow grains
    [80] light showers
    [81] showers
    [82] violent showers
    [85] light snow showers
    [86] heavy snow showers
    [95] thunderstorms
    [96] thunderstorms with hail
    [99] thunderstorms with heavy hail
   *[other] weather of a kind that I don't know
}

news = The headlines: { $headlines }
news-about = The headlines on { $topic }: { $headlines }
no-news = The feeds have no headlines.
no-news-about = No headline mentions { $topic }.
no-feeds = No news feeds are set.
nothing-new = There are no new headlines.
new-headlines = { $count ->
    [one] A new headline
   *[other] { $count } new headlines, starting with
}: { $headlines }
watch-what = Tell me what to watch the news for.
# The next three are read back in as a routine's name, time and request.
watch-name = watch the news for { $topic }
watch-when = every hour
watch-request = any new headlines about { $topic }

## The machine, its sound and its players

gauge = { $gauge ->
    [processor] The processor is { $value } percent busy.
    [memory] Memory is { $value } percent full.
    [disk] The disk is { $value } percent full.
    [temperature] The temperature is { $value } degrees Celsius.
    [battery] The battery is at { $value } percent.
   *[graphics] The GPU is { $value } percent busy.
}
no-gauge = This machine has no { $gauge } reading that I can see.
disk-free = { $gigabytes } GB is free.
plugged-in = It is plugged in.

ask-level = To what level?
volume-is = The volume is { $percent } percent.
volume-muted = The sound is muted. The volume is { $percent } percent.
# This is read back in as a request.
unmute-request = unmute
volume-range = The volume goes from 0 to 100 percent.
volume-stuck = The speaker didn't take that. { $now }
no-volume = I can't find a volume control for the speaker.

no-player = No media player is running.
nothing-playing = Nothing is playing.
already-playing = It's playing already.
playing = This is { $track }.
playing-unnamed = Something is playing, but the player doesn't say what.
paused-on = The player is paused on { $track }.
track-by = { $title }, by { $artists }
media-paused = Paused.
media-resumed = Playing.
skipped = Skipped.
skipped-to = Now { $track }.
player-unchanged = I asked the player, but nothing has changed.
