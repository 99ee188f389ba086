-- The latest calls that passed the gate, or were stopped at it. `time` is in RFC 3339.
CREATE TABLE log (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    time      TEXT NOT NULL,
    caller    TEXT NOT NULL,
    tool      TEXT NOT NULL,
    arguments TEXT NOT NULL,
    outcome   TEXT NOT NULL
) STRICT;
