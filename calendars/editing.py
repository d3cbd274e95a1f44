"""The editor's data: a calendar as its fields hold it, and rows added, moved and removed.

A list's hidden field has the ids of its rows, in order. A row's fields have its id as a prefix.
"""

import re
from itertools import count
from typing import Any

from msgspec import structs

from calendars.rows import LISTS
from rules.calendars.model import Calendar

Data = dict[str, Any]


def data_of(calendar: Calendar | None) -> Data:
    if calendar is None:
        return {}
    data: Data = {
        "weekdays": ", ".join(calendar.weekdays),
        "era": calendar.era,
        "era_before": calendar.era_before,
        "first_weekday": calendar.first_weekday,
        "anchor": "start",
        **{name: years or "" for name, years in structs.asdict(calendar.leap).items()},
        **_with_month_row(structs.asdict(calendar.start)),
    }
    if calendar.era_before and calendar.start.year < 1:
        data["year"] -= 1  # People write 44 BC as -44.
    for name, form in LISTS.items():
        rows = {f"{form.noun}{n}": each for n, each in enumerate(getattr(calendar, name), 1)}
        data[name] = " ".join(rows)
        for row, record in rows.items():
            fields = _with_month_row(structs.asdict(record))
            data |= {f"{row}-{field}": value for field, value in fields.items() if value}
    return data


def rows_in(data: Data, name: str) -> list[str]:
    form, listed = LISTS[name], dict.fromkeys(str(data.get(name, "")).split())
    return [row for row in listed if re.fullmatch(form.noun + "[0-9]{1,4}", row)][: form.most]


def after_step(data: Data, verb: str) -> tuple[Data, str]:
    """After "add months", "up month3", "remove month3" or "show 40", with any new row's id."""
    data, (action, _, subject), added = dict(data), verb.partition(" "), ""
    if action == "show":
        data["shown"] = subject
    for name, form in LISTS.items() if "months" in data else ():
        rows = rows_in(data, name)
        if action == "add" and subject == name and len(rows) < form.most:
            added = next(
                row for n in count(len(rows) + 1) if (row := f"{form.noun}{n}") not in rows
            )
            rows.append(added)
            fields = form.defaults | {"month": next(iter(rows_in(data, "months")), "")}
            data |= {f"{added}-{field}": value for field, value in fields.items()}
        elif subject in rows:
            rows.pop(place := rows.index(subject))
            if action != "remove":
                rows.insert(max(0, place - 1), subject)
            elif name == "months" and rows:
                # What was in that month goes to the one before it.
                held = (key for key in data if key.endswith("month") and data[key] == subject)
                data |= dict.fromkeys(held, rows[max(0, place - 1)])
        data[name] = " ".join(rows)
    return data, added


def _with_month_row(fields: Data) -> Data:
    return fields | {"month": f"month{fields['month']}"} if "month" in fields else fields
