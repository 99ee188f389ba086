-- Background tasks, as JSON. What each has read and written is in a folder of its own.
CREATE TABLE tasks (id INTEGER PRIMARY KEY AUTOINCREMENT, body TEXT NOT NULL) STRICT;
