# Replies about memory, files and activity. replies.ftl says how these are written.

screen-locked = Not while the screen is locked.

## Facts and preferences

ask-fact = What shall I remember?
remembered = I'll remember that { $fact }{ $count ->
    [0] { "" }
   *[other] , in place of { $old }
}.
preferred = I'll keep to that when we chat: { $wish }.
known-already = I knew that already.
fact-too-long = A fact can have { $bytes } bytes. Make that a note.
not-the-users-words = I remember only what you have said yourself, in your own words.
no-facts = You haven't told me anything to remember.
preferences = { $count ->
    [0] You haven't stated any preferences.
   *[other] You have asked for this: { $wishes }.
}

## Recalling

nothing-found = I found nothing about that.
not-a-past-time = I can't tell when "{ $when }" was. Try yesterday, last Tuesday or the 5th of June.
was-said = { $day }, { $speaker ->
    [user] you
    [jarvis] I
   *[other] { $speaker }
} said: { $text }
you-asked = { $count ->
    [0] I have no requests from then.
   *[other] { $when }, you asked: { $requests }.
}
summary-asked = You asked: { $requests }.
summary-of = From our conversation { $day }: { $text }
no-conversation = I have none to sum up. A conversation ends after { $minutes } minutes of silence.

## Forgetting

forgotten = Forgotten.
nothing-to-forget = There is nothing there to forget.
no-such-fact = I know no such fact. To clear it from our conversations, ask me to forget everything about it.
several-facts = { $count } facts fit that. Say more of the one that you mean.
no-such-memory = There is no memory { $id }, so I have forgotten nothing.
forget-passage = Memory { $id } is part of a file. Change the file, or move it out of the folder.
forget-summary = Memory { $id } is a summary, and would be written again. Forget the turns that it is made from.
erase-what = I need a subject or a time to erase.
erased = { $count ->
    [0] I had nothing on that.
    [one] I have erased 1 memory.
   *[other] I have erased { $count } memories.
}
still-in-files = Your own files still mention it.
traces-remain = It is forgotten, but traces may stay on the disk until I next forget something, because { $reason }.
brought-back = I remember that again.
gone-for-good = That has been forgotten for good.

went-off-the-record = We're off the record, until you say "back on the record".
off-the-record-for-now = We're off the record, but I can't save that, so a restart will end it.
back-on-the-record = We're back on the record.
is-off-the-record = We're off the record, so I have stored nothing.

## Files

file-says = From { $file }: { $text }
from-file = That is from { $file }.
ask-file = Which file?
which-file = Several files fit: { $files }. Which one?
no-such-file = I can't find a file called { $file }.
main-points = The main points of { $file }: { $text }
no-folder = I have no folder to write in. Name one in the setting memory.folders.
note-written = I've written that in { $file }.
note-unwritten = I couldn't change that note: { $error }.
database-damaged = Jarvis's database was damaged
database-set-aside = The damaged database is kept as { $path }, and Jarvis began a new one. `jarvisctl restore` takes a backup

## Activity

activity-off = I don't keep a timeline. The setting activity.enabled turns it on.
no-activity = I have no activity from then.
you-spent = You spent { $parts }.
spent-in = { $time } in { $application }{ $titled ->
    [0] { "" }
   *[other] , mostly on { $title }
}
focus = Of { $all } at the screen, { $percent } percent was in stretches of { $least } or more. The longest was { $longest } in { $application }, and you changed application { $switches ->
    [one] once
   *[other] { $switches } times
}.

## What a model is told

prompt-wishes = The user has asked you to keep to this: { $wishes }.
prompt-core = The user has told you: { $facts }.
prompt-index = memory.recall finds earlier conversations{ $documents ->
    [0] { "" }
   *[other] , the user's documents
}{ $count ->
    [0] { "" }
   *[other] { " " }and facts about { $subjects }
}.
prompt-recalled =
    (From memory, in case it helps:
    { $lines })
prompt-documents = (The user's documents seem to cover this. Call memory.recall.)
prompt-learn =
    List the lasting facts that the user states about their own life, such as people, places, likes and possessions.
    Give one short sentence a line, in the first person and in the user's own words, such as: My sister is Ann.
    Leave out questions, requests and passing moods. If there are none, write NONE.
prompt-sum-up = Summarise this in one or two short sentences addressed to the user, such as "You asked about ...". Keep names, numbers and decisions.
