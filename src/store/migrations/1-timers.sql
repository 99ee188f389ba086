-- Small things to remember across a restart, such as whether the microphone is muted.
CREATE TABLE state (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

-- A timer is running, and has due_at, or paused, and has left_ms. Times are Unix milliseconds.
CREATE TABLE timers (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    name    TEXT,
    seconds INTEGER NOT NULL,
    due_at  INTEGER,
    left_ms INTEGER,
    CHECK ((due_at IS NULL) != (left_ms IS NULL))
) STRICT;
