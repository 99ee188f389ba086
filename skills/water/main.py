"""A water log."""

import json
import sqlite3
import sys

MOST_AT_ONCE = 5000

db = sqlite3.connect("water.db")
db.execute("CREATE TABLE IF NOT EXISTS drinks (day TEXT, millilitres INTEGER)")


def total(days: int) -> int:
    sql = "SELECT total(millilitres) FROM drinks WHERE day > date('now', 'localtime', ?)"
    return int(db.execute(sql, [f"-{days} days"]).fetchone()[0])


if sys.argv[2] == "log":
    amount = json.load(sys.stdin).get("millilitres")
    if not isinstance(amount, int | float) or not -total(1) <= amount <= MOST_AT_ONCE:
        sys.exit(f"Give millilitres from {-total(1)} to {MOST_AT_ONCE}.")
    with db:
        db.execute("INSERT INTO drinks VALUES (date('now', 'localtime'), ?)", [round(amount)])
print(f"Today: {total(1)} ml. Last 7 days: {total(7)} ml.")
