# German replies, under the keys of the English ones. Any other is said in English.

## Pieces of sentences

worded-time = { $hour } Uhr{ $minute ->
    [0] { "" }
   *[other] { " " }{ $minute }
}
worded-day = { $number }.
worded-weekday = { $number ->
    [1] Montag
    [2] Dienstag
    [3] Mittwoch
    [4] Donnerstag
    [5] Freitag
    [6] Samstag
   *[7] Sonntag
}
worded-month = { $number ->
    [1] Januar
    [2] Februar
    [3] März
    [4] April
    [5] Mai
    [6] Juni
    [7] Juli
    [8] August
    [9] September
    [10] Oktober
    [11] November
   *[12] Dezember
}
length = { $unit ->
    [day] { $count ->
        [one] einen Tag
       *[other] { $count } Tage
    }
    [hour] { $count ->
        [one] eine Stunde
       *[other] { $count } Stunden
    }
    [minute] { $count ->
        [one] eine Minute
       *[other] { $count } Minuten
    }
   *[second] { $count ->
        [one] eine Sekunde
       *[other] { $count } Sekunden
    }
}
length-adjective = { $unit ->
    [day] { $count }-Tage
    [hour] { $count }-Stunden
    [minute] { $count }-Minuten
   *[second] { $count }-Sekunden
}
count-of = { $count } { $kind ->
    [alarm] Wecker
    [reminder] Erinnerungen
    [routine] Routinen
   *[timer] Timer
}
did = { $verb ->
    [pause] angehalten
    [resume] fortgesetzt
    [stop] gestoppt
   *[cancel] gelöscht
}
all-of = { $most } und { $last }
one-of = { $most } oder { $last }
more = { $count } weitere
the = der { $thing }
date = { $weekday }, der { $day } { $month }
yesterday = gestern
today = heute
tomorrow = morgen
now = gerade
on-day = { $day }
moment = { $day } um { $time }
was = { $subject } { $did }.

## The conversation

not-a-command = Ohne ein Chatmodell kann ich das nicht.
stopped = Gestoppt.
dismissed = In Ordnung.
denied = In Ordnung, dann nicht.
one-moment = Einen Moment.
nothing-to-repeat = Ich habe noch nichts gesagt.
ask-which = Welcher: { $options }?
undone = Rückgängig gemacht: { $reply }
nothing-to-undo = Es gibt nichts rückgängig zu machen.
trial-sentence = Guten Morgen. Dies ist ein Test meiner Stimme.
voice-stands-in = Meine übliche Stimme antwortet nicht, darum nehme ich diese.
hearing-stands-in = Die Spracherkennung funktioniert nicht, darum nehme ich die eingebaute.
hub-away = Dafür brauche ich die Zentrale, und sie ist nicht erreichbar.
the-hub = die Zentrale
no-rooms = Es ist kein anderer Raum verbunden.
announced = Gesendet an: { $rooms }.
not-announced = Vielleicht nicht angekommen: { $rooms }.

## The clock, timers, alarms and reminders

time = Es ist { $time }.
the-date = Heute ist { $date }.
named-timer = { $name }-Timer
ask-length = Für wie lange?
timer-range = Ein Timer läuft von einer Sekunde bis zu { $days } Tagen.
timer-set = Timer auf { $length } gestellt.
named-timer-set = { $name }-Timer auf { $length } gestellt.
no-timers = Es läuft kein Timer.
no-such-timer = Es gibt keinen { $name }-Timer.
timer-has = Der { $label } läuft noch { $left }.
timer-is-paused = Der { $label } ist angehalten und hat noch { $left }.
timer-is-done = Der { $label } ist abgelaufen.
timer-changed = { $label } { $did }, noch { $left }.
timer-cannot-be = Er kann nicht { $did } werden. { $progress }
no-timer-can-be = Kein Timer kann { $did } werden.
timer-done = Der { $label } ist abgelaufen.
timer-ended = Der { $label } ist schon { $length } lang abgelaufen.
is-done = { $label } abgelaufen
snoozed = Um { $length } verschoben.
nothing-ringing = Es klingelt nichts.
alarm = Wecker
named-alarm = { $name }-Wecker
alarm-for = der { $title }, { $when }
alarm-set = { $title } gestellt: { $when }.
alarm-rings = Das ist der { $label }.
alarm-rang = Der { $label } ist schon { $length } lang fällig.
reminder-set = Ich erinnere { $when } daran: { $title }.
no-such-time = Diese Uhrzeit gibt es nicht.
time-past = Diese Zeit ist schon vorbei.
none-of = Es gibt keine { $kind ->
    [alarm] Wecker
    [reminder] Erinnerungen
    [routine] Routinen
   *[timer] Timer
}.
routine-did = { $verb ->
    [turn-on] Eingeschaltet
    [turn-off] Ausgeschaltet
    [cancel] Gelöscht
    [change-paused] Geändert, aber noch ausgeschaltet
   *[change] Geändert
}: { $what }

## The shopping list, notes and chance

added = Auf die Liste gesetzt: { $items }.
already-listed = Schon auf der Liste: { $items }.
had-already = Schon vorhanden: { $items }.
removed = Von der Liste gestrichen: { $items }.
not-listed = Nicht auf der Liste: { $items }.
no-lists = Es gibt keine Liste.
no-such-list = Diese Liste gibt es nicht.
noted = Notiert: { $text }
heads = Kopf.
tails = Zahl.
list-holds = { $count ->
    [0] Die Liste ist leer.
   *[other] Auf der Liste: { $items }.
}

## The weather

ask-city = Für welchen Ort?
unknown-place = Ich finde keinen Ort namens { $place }.
weather-in = { $when } in { $place }: { $weather }.
weather-then = { $when }: { $weather }.
weather-at = { $degrees } Grad, { $sky }
weather-on = { $sky }, { $low } bis { $high } Grad
with-chance = { $weather }, Niederschlagsrisiko { $chance } Prozent
sky = { $code ->
    [0] klar
    [1] überwiegend klar
    [2] teilweise bewölkt
    [3] bedeckt
    [45] Nebel
    [48] gefrierender Nebel
    [51] leichter Nieselregen
    [53] Nieselregen
    [55] starker Nieselregen
    [56] leichter gefrierender Nieselregen
    [57] gefrierender Nieselregen
    [61] leichter Regen
    [63] Regen
    [65] starker Regen
    [66] leichter gefrierender Regen
    [67] gefrierender Regen
    [71] leichter Schneefall
    [73] Schneefall
    [75] starker Schneefall
    [77] Schneegriesel
    [80] leichte Schauer
    [81] Schauer
    [82] heftige Schauer
    [85] leichte Schneeschauer
    [86] starke Schneeschauer
    [95] Gewitter
    [96] Gewitter mit Hagel
    [99] Gewitter mit starkem Hagel
   *[other] ein Wetter, das ich nicht kenne
}

## Sound and players

volume-is = Die Lautstärke ist { $percent } Prozent.
volume-muted = Der Ton ist aus. Die Lautstärke ist { $percent } Prozent.
volume-range = Die Lautstärke geht von 0 bis 100 Prozent.
no-volume = Ich finde keinen Lautstärkeregler.
no-player = Es läuft kein Player.
nothing-playing = Es wird nichts abgespielt.
already-playing = Es läuft schon.
track-by = { $title } von { $artists }
media-paused = Angehalten.
media-resumed = Es läuft.
skipped = Übersprungen.
skipped-to = Jetzt: { $track }.
player-unchanged = Ich habe den Player gebeten, aber nichts hat sich geändert.
