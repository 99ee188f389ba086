-- All that is remembered. `Item` describes the columns. Times are Unix milliseconds.
CREATE TABLE memories (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    kind    TEXT NOT NULL,
    time    INTEGER NOT NULL,
    until   INTEGER,
    speaker TEXT NOT NULL,
    source  TEXT,
    outside INTEGER NOT NULL,
    text    TEXT NOT NULL
) STRICT;
CREATE INDEX memories_by_time ON memories (kind, time);
CREATE INDEX memories_by_speaker ON memories (speaker) WHERE kind = 'message';
CREATE INDEX memories_by_file ON memories (source) WHERE kind = 'passage';

-- Which memories hold each word, once it is spelt in ASCII.
CREATE VIRTUAL TABLE words USING fts5 (
    text, content = '', contentless_delete = 1, detail = none, tokenize = 'porter ascii'
);

-- Each memory's embedding, a signed byte to a dimension.
CREATE TABLE vectors (id INTEGER PRIMARY KEY, vector BLOB NOT NULL) STRICT;
-- The same at a bit to a dimension, for the 80 memories from 80 * block on. Zeros stand for none.
CREATE TABLE signs (block INTEGER PRIMARY KEY, bits BLOB NOT NULL) STRICT;
-- The memories that are yet to get one.
CREATE TABLE unembedded (id INTEGER PRIMARY KEY) STRICT;

-- The files in the knowledge folders. `stamp` changes when a file does.
CREATE TABLE documents (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, problem TEXT) STRICT;
