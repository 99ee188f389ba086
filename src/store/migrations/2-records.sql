-- Each of these tables holds one type of `Record`, as JSON. Numbers are never reused.
CREATE TABLE routines (id INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT NOT NULL) STRICT;
CREATE TABLE missed   (id INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT NOT NULL) STRICT;
CREATE TABLE lists    (id INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT NOT NULL) STRICT;
CREATE TABLE notes    (id INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT NOT NULL) STRICT;

ALTER TABLE timers RENAME TO old_timers;
CREATE TABLE timers   (id INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT NOT NULL) STRICT;
INSERT INTO timers
SELECT id, json_object(
    'id', id, 'name', name, 'seconds', seconds, 'kind', 'timer',
    'countdown', iif(
        due_at IS NULL,
        json_object('paused', json_array(left_ms / 1000, left_ms % 1000 * 1000000)),
        json_object('until', strftime('%Y-%m-%dT%H:%M:%fZ', due_at / 1000.0, 'unixepoch'))))
FROM old_timers;
DROP TABLE old_timers;

-- How to take back the latest actions, newest last. `reversal` is JSON; `at` is in Unix seconds.
CREATE TABLE undo (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    at       INTEGER NOT NULL,
    reply    TEXT NOT NULL,
    reversal TEXT NOT NULL
) STRICT;

-- Headlines that have been read out, and when a feed last held each, in Unix seconds.
CREATE TABLE headlines (
    title TEXT PRIMARY KEY,
    seen  INTEGER NOT NULL
) STRICT;
