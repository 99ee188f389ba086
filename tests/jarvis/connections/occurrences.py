"""Prints, as JSON, what recurring-ical-events finds in an ICS file between two years."""

import json
import sys
from datetime import UTC, datetime, time

import icalendar
import recurring_ical_events


def seconds(moment):
    whole = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    return int(whole.timestamp())


calendar = icalendar.Calendar.from_ical(sys.stdin.buffer.read())
first, last = (datetime(int(year), 1, 1, tzinfo=UTC) for year in sys.argv[1:])
events = recurring_ical_events.of(calendar).between(first, last)
rows = [
    (
        seconds(event.start),
        seconds(event.end),
        not isinstance(event.start, datetime),
        " ".join(event.get("SUMMARY", "").split()),
    )
    for event in events
]
json.dump(rows, sys.stdout)
