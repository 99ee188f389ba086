# Spanish replies, under the keys of the English ones. Any other is said in English.

## Pieces of sentences

worded-time = { $hour ->
    [1] la una
   *[other] las { $hour }
}{ $minute ->
    [0] { "" }
   *[other] { " " }y { $minute }
}
worded-day = { $number }
worded-weekday = { $number ->
    [1] lunes
    [2] martes
    [3] miércoles
    [4] jueves
    [5] viernes
    [6] sábado
   *[7] domingo
}
worded-month = { $number ->
    [1] enero
    [2] febrero
    [3] marzo
    [4] abril
    [5] mayo
    [6] junio
    [7] julio
    [8] agosto
    [9] septiembre
    [10] octubre
    [11] noviembre
   *[12] diciembre
}
length = { $unit ->
    [day] { $count ->
        [one] un día
       *[other] { $count } días
    }
    [hour] { $count ->
        [one] una hora
       *[other] { $count } horas
    }
    [minute] { $count ->
        [one] un minuto
       *[other] { $count } minutos
    }
   *[second] { $count ->
        [one] un segundo
       *[other] { $count } segundos
    }
}
length-adjective = { length }
count-of = { $count } { $kind ->
    [alarm] alarmas
    [reminder] recordatorios
    [routine] rutinas
   *[timer] temporizadores
}
did = { $verb ->
    [pause] pausado
    [resume] reanudado
    [stop] detenido
   *[cancel] cancelado
}
all-of = { $most } y { $last }
one-of = { $most } o { $last }
more = { $count } más
the = el { $thing }
date = { $weekday } { $day } de { $month }
yesterday = ayer
today = hoy
tomorrow = mañana
now = ahora mismo
on-day = el { $day }
moment = { $day } a { $time }
was = He { $did }: { $subject }.

## The conversation

not-a-command = No puedo hacer eso sin un modelo de conversación.
stopped = Detenido.
dismissed = Muy bien.
denied = Muy bien, no lo haré.
one-moment = Un momento.
nothing-to-repeat = Todavía no he dicho nada.
ask-which = ¿Cuál: { $options }?
undone = Deshecho: { $reply }
nothing-to-undo = No hay nada que deshacer.
trial-sentence = Buenos días. Esta es una prueba de mi voz.
voice-stands-in = Mi voz habitual no responde, así que uso esta.
hearing-stands-in = El reconocimiento de voz no funciona, así que uso el integrado.
hub-away = Necesito el equipo central, y no puedo conectar con él.
the-hub = el equipo central
no-rooms = No hay otra habitación conectada.
announced = Mensaje enviado: { $rooms }.
not-announced = Puede que no haya llegado: { $rooms }.

## The clock, timers, alarms and reminders

time = El reloj marca { $time }.
the-date = Hoy es { $date }.
named-timer = temporizador de { $name }
ask-length = ¿De cuánto tiempo?
timer-range = Un temporizador dura de un segundo a { $days } días.
timer-set = Temporizador de { $length } en marcha.
named-timer-set = Temporizador de { $name } en marcha: { $length }.
no-timers = No tienes temporizadores.
no-such-timer = No tienes un temporizador de { $name }.
timer-has = Tiempo restante del { $label }: { $left }.
timer-is-paused = El { $label } está en pausa. Tiempo restante: { $left }.
timer-is-done = El { $label } ha terminado.
timer-changed = { $label } { $did }. Tiempo restante: { $left }.
timer-cannot-be = No puede ser { $did }. { $progress }
no-timer-can-be = Ningún temporizador puede ser { $did }.
timer-done = Tu { $label } ha terminado.
timer-ended = Tu { $label } terminó hace { $length }.
is-done = { $label } terminado
snoozed = Pospuesto { $length }.
nothing-ringing = No está sonando nada.
alarm = despertador
named-alarm = despertador de { $name }
alarm-for = el { $title }, { $when }
alarm-set = { $title } puesto: { $when }.
alarm-rings = Suena tu { $label }.
alarm-rang = Tu { $label } debía sonar hace { $length }.
reminder-set = Te lo recordaré { $when }: { $title }.
no-such-time = Esa hora no existe.
time-past = Esa hora ya ha pasado.
none-of = No tienes { $kind ->
    [alarm] alarmas
    [reminder] recordatorios
    [routine] rutinas
   *[timer] temporizadores
}.
routine-did = { $verb ->
    [turn-on] Activado
    [turn-off] Desactivado
    [cancel] Cancelado
    [change-paused] Cambiado, pero sigue desactivado
   *[change] Cambiado
}: { $what }

## The shopping list, notes and chance

added = He añadido a la lista: { $items }.
already-listed = Ya está en la lista: { $items }.
had-already = Ya estaba: { $items }.
removed = He quitado de la lista: { $items }.
not-listed = No está en la lista: { $items }.
no-lists = No tienes listas.
no-such-list = No tienes esa lista.
noted = Anotado: { $text }
heads = Cara.
tails = Cruz.
list-holds = { $count ->
    [0] La lista está vacía.
   *[other] En la lista: { $items }.
}

## The weather

ask-city = ¿De qué ciudad?
unknown-place = No encuentro ningún lugar llamado { $place }.
weather-in = { $when } en { $place }: { $weather }.
weather-then = { $when }: { $weather }.
weather-at = { $degrees } grados, { $sky }
weather-on = { $sky }, de { $low } a { $high } grados
with-chance = { $weather }, con un { $chance } por ciento de probabilidad de precipitación
sky = { $code ->
    [0] despejado
    [1] casi despejado
    [2] parcialmente nublado
    [3] cubierto
    [45] niebla
    [48] niebla helada
    [51] llovizna débil
    [53] llovizna
    [55] llovizna intensa
    [56] llovizna helada débil
    [57] llovizna helada
    [61] lluvia débil
    [63] lluvia
    [65] lluvia intensa
    [66] lluvia helada débil
    [67] lluvia helada
    [71] nevada débil
    [73] nieve
    [75] nevada intensa
    [77] nieve granulada
    [80] chubascos débiles
    [81] chubascos
    [82] chubascos violentos
    [85] chubascos de nieve débiles
    [86] chubascos de nieve intensos
    [95] tormentas
    [96] tormentas con granizo
    [99] tormentas con granizo intenso
   *[other] un tiempo que no conozco
}

## Sound and players

volume-is = El volumen está al { $percent } por ciento.
volume-muted = El sonido está desactivado. El volumen está al { $percent } por ciento.
volume-range = El volumen va del 0 al 100 por ciento.
no-volume = No encuentro un control de volumen.
no-player = No hay ningún reproductor abierto.
nothing-playing = No se está reproduciendo nada.
already-playing = Ya se está reproduciendo.
track-by = { $title }, de { $artists }
media-paused = En pausa.
media-resumed = Reproduciendo.
skipped = Pista saltada.
skipped-to = Ahora: { $track }.
player-unchanged = Se lo he pedido al reproductor, pero nada ha cambiado.
