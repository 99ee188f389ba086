# French replies, under the keys of the English ones. Any other is said in English.

## Pieces of sentences

worded-time = { $hour } { $hour ->
    [one] heure
   *[other] heures
}{ $minute ->
    [0] { "" }
   *[other] { " " }{ $minute }
}
worded-day = { $number ->
    [1] 1er
   *[other] { $number }
}
worded-weekday = { $number ->
    [1] lundi
    [2] mardi
    [3] mercredi
    [4] jeudi
    [5] vendredi
    [6] samedi
   *[7] dimanche
}
worded-month = { $number ->
    [1] janvier
    [2] février
    [3] mars
    [4] avril
    [5] mai
    [6] juin
    [7] juillet
    [8] août
    [9] septembre
    [10] octobre
    [11] novembre
   *[12] décembre
}
length = { $unit ->
    [day] { $count ->
        [1] un jour
       *[other] { $count } jours
    }
    [hour] { $count ->
        [1] une heure
       *[other] { $count } heures
    }
    [minute] { $count ->
        [1] une minute
       *[other] { $count } minutes
    }
   *[second] { $count ->
        [1] une seconde
       *[other] { $count } secondes
    }
}
length-adjective = { length }
count-of = { $count } { $kind ->
    [alarm] alarmes
    [reminder] rappels
    [routine] routines
   *[timer] minuteurs
}
did = { $verb ->
    [pause] mis en pause
    [resume] relancé
    [stop] arrêté
   *[cancel] annulé
}
all-of = { $most } et { $last }
one-of = { $most } ou { $last }
more = { $count } de plus
the = le { $thing }
date = { $weekday } { $day } { $month }
yesterday = hier
today = aujourd'hui
tomorrow = demain
now = en ce moment
on-day = { $day }
moment = { $day } à { $time }
was = C'est { $did } : { $subject }.

## The conversation

not-a-command = Je ne peux pas faire cela sans modèle de conversation.
stopped = C'est arrêté.
dismissed = Très bien.
denied = Très bien, je ne le ferai pas.
one-moment = Un instant.
nothing-to-repeat = Je n'ai encore rien dit.
ask-which = Lequel : { $options } ?
undone = J'ai défait ceci : { $reply }
nothing-to-undo = Il n'y a rien à annuler.
trial-sentence = Bonjour. Ceci est un essai de ma voix.
voice-stands-in = Ma voix habituelle ne répond pas, j'utilise donc celle-ci.
hearing-stands-in = La reconnaissance vocale ne fonctionne pas, j'utilise donc celle qui est intégrée.
hub-away = Il me faut le serveur central, et je ne peux pas le joindre.
the-hub = le serveur central
no-rooms = Aucune autre pièce n'est reliée.
announced = Message envoyé : { $rooms }.
not-announced = Il n'est peut-être pas arrivé : { $rooms }.

## The clock, timers, alarms and reminders

time = Il est { $time }.
the-date = Nous sommes le { $date }.
named-timer = minuteur { $name }
ask-length = Pour combien de temps ?
timer-range = Un minuteur dure d'une seconde à { $days } jours.
timer-set = Minuteur réglé sur { $length }.
named-timer-set = Minuteur { $name } réglé sur { $length }.
no-timers = Vous n'avez aucun minuteur.
no-such-timer = Vous n'avez pas de minuteur { $name }.
timer-has = Il reste { $left } au { $label }.
timer-is-paused = Le { $label } est en pause, il reste { $left }.
timer-is-done = Le { $label } est terminé.
timer-changed = { $label } { $did }, il reste { $left }.
timer-cannot-be = Il ne peut pas être { $did }. { $progress }
no-timer-can-be = Aucun minuteur ne peut être { $did }.
timer-done = Votre { $label } est terminé.
timer-ended = Votre { $label } s'est terminé il y a { $length }.
is-done = { $label } terminé
snoozed = Reporté de { $length }.
nothing-ringing = Rien ne sonne.
alarm = réveil
named-alarm = réveil { $name }
alarm-for = le { $title }, { $when }
alarm-set = { $title } réglé : { $when }.
alarm-rings = C'est votre { $label }.
alarm-rang = Votre { $label } devait sonner il y a { $length }.
reminder-set = Je vous le rappellerai { $when } : { $title }.
no-such-time = Cette heure n'existe pas.
time-past = Cette heure est déjà passée.
none-of = Vous n'avez pas de { $kind ->
    [alarm] réveils
    [reminder] rappels
    [routine] routines
   *[timer] minuteurs
}.
routine-did = { $verb ->
    [turn-on] Activé
    [turn-off] Désactivé
    [cancel] Annulé
    [change-paused] Modifié, mais toujours désactivé
   *[change] Modifié
} : { $what }

## The shopping list, notes and chance

added = J'ai ajouté à la liste : { $items }.
already-listed = C'est déjà sur la liste : { $items }.
had-already = Il y avait déjà : { $items }.
removed = J'ai retiré de la liste : { $items }.
not-listed = Ce n'est pas sur la liste : { $items }.
no-lists = Vous n'avez aucune liste.
no-such-list = Vous n'avez pas cette liste.
noted = C'est noté : { $text }
heads = Face.
tails = Pile.
list-holds = { $count ->
    [0] La liste est vide.
   *[other] Sur la liste : { $items }.
}

## The weather

ask-city = Pour quelle ville ?
unknown-place = Je ne trouve aucun lieu nommé { $place }.
weather-in = { $when } à { $place } : { $weather }.
weather-then = { $when } : { $weather }.
weather-at = { $degrees } degrés, { $sky }
weather-on = { $sky }, de { $low } à { $high } degrés
with-chance = { $weather }, avec { $chance } pour cent de risque de précipitations
sky = { $code ->
    [0] ciel dégagé
    [1] ciel peu nuageux
    [2] ciel partiellement nuageux
    [3] ciel couvert
    [45] brouillard
    [48] brouillard givrant
    [51] bruine légère
    [53] bruine
    [55] forte bruine
    [56] légère bruine verglaçante
    [57] bruine verglaçante
    [61] pluie légère
    [63] pluie
    [65] forte pluie
    [66] légère pluie verglaçante
    [67] pluie verglaçante
    [71] neige légère
    [73] neige
    [75] forte neige
    [77] neige en grains
    [80] averses légères
    [81] averses
    [82] violentes averses
    [85] légères averses de neige
    [86] fortes averses de neige
    [95] orages
    [96] orages avec grêle
    [99] orages avec forte grêle
   *[other] un temps que je ne connais pas
}

## Sound and players

volume-is = Le volume est à { $percent } pour cent.
volume-muted = Le son est coupé. Le volume est à { $percent } pour cent.
volume-range = Le volume va de 0 à 100 pour cent.
no-volume = Je ne trouve pas de réglage du volume.
no-player = Aucun lecteur n'est ouvert.
nothing-playing = Rien n'est en lecture.
already-playing = La lecture est déjà en cours.
track-by = { $title }, de { $artists }
media-paused = En pause.
media-resumed = Lecture.
skipped = Morceau passé.
skipped-to = Maintenant : { $track }.
player-unchanged = J'ai demandé au lecteur, mais rien n'a changé.
