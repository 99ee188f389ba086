-- The devices that may use the HTTP API, as JSON. Each holds only a hash of its token.
CREATE TABLE devices (id INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT NOT NULL) STRICT;
