"""Flashcards, scheduled after the SM-2 algorithm."""

import json
import sqlite3
import sys

DAY = 86_400
LEAST_EASE = 1.3
EASE_CHANGE = {"again": -0.2, "hard": -0.15, "good": 0.0, "easy": 0.15}

db = sqlite3.connect("cards.db")
db.execute(
    """CREATE TABLE IF NOT EXISTS cards (question TEXT PRIMARY KEY COLLATE NOCASE, answer TEXT,
    days INTEGER DEFAULT 0, ease REAL DEFAULT 2.5, due INTEGER DEFAULT (strftime('%s')))"""
)


def count() -> str:
    return f"Cards: {db.execute('SELECT count(*) FROM cards').fetchone()[0]}."


def find(question: str) -> tuple[int, float]:
    sql = "SELECT days, ease FROM cards WHERE question = ?"
    card = db.execute(sql, [question]).fetchone() or sys.exit("No card has that question.")
    return card[0], card[1]


def add(question: str, answer: str) -> str:
    if not (question.strip() and answer.strip()):
        sys.exit("A card needs a question and an answer.")
    db.execute("REPLACE INTO cards (question, answer) VALUES (?, ?)", [question, answer])
    return f"Added. {count()}"


def next_card() -> str:
    sql = "SELECT question, answer FROM cards WHERE due <= strftime('%s') + 0 ORDER BY due"
    due = db.execute(sql).fetchall()
    if not due:
        return "No card is due."
    return f"Due: {len(due)}. Question: {due[0][0]} Answer, not to be told yet: {due[0][1]}"


def next_gap(days: int, ease: float, grade: str) -> int:
    if grade == "again":
        return 0
    if grade == "hard":
        return max(1, round(days * 1.2))
    gap = {0: 1, 1: 6}.get(days, round(days * ease))
    return max(4, round(gap * 1.3)) if grade == "easy" else gap


def record(question: str, grade: str) -> str:
    if grade not in EASE_CHANGE:
        sys.exit(f"The grade must be one of: {', '.join(EASE_CHANGE)}.")
    days, ease = find(question)
    days, ease = next_gap(days, ease, grade), max(LEAST_EASE, ease + EASE_CHANGE[grade])
    # A few hours early, so that a daily habit finds yesterday's cards due.
    wait = max(0, days * DAY - DAY // 4)
    sql = "UPDATE cards SET days = ?, ease = ?, due = strftime('%s') + ? WHERE question = ?"
    db.execute(sql, [days, ease, wait, question])
    return f"Days until it is due: {days}. {next_card()}"


def remove(question: str) -> str:
    find(question)
    db.execute("DELETE FROM cards WHERE question = ?", [question])
    return f"Removed. {count()}"


def main(tool: str, given: dict[str, str]) -> str:
    question = str(given.get("question", ""))
    match tool:
        case "add":
            return add(question, str(given.get("answer", "")))
        case "grade":
            return record(question, str(given.get("grade")))
        case "remove":
            return remove(question)
        case _:
            return next_card()


with db:
    print(main(sys.argv[2], json.load(sys.stdin)))
