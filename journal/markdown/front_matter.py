"""The fields at the top of a note, in YAML, TOML or JSON."""

import json
import re
from contextlib import suppress
from textwrap import dedent

import yaml

SPACE = re.compile(r"[\s\ufeff]*+")
RULE = re.compile(r"(?P<rule>---|\+\+\+|;;;)[ \t]*+(?P<language>(?i:json|js|ya?ml|toml))?[ \t]*+\n")
# A rule of three dashes over a paragraph is no front matter, so a field must come first.
FIRST_FIELD = re.compile(
    r"(?>(?:[ \t]*+(?:#.*+)?\n)*)(?P<indent>[ \t]*+)"
    r"(?:[^\s:=][^\n:=]{0,80}+[:=]|\{|\[[\w.]*+\]?\n|---|\+\+\+|;;;)"
)
OBJECT = re.compile(r'\{\s*+"[^"\n]{0,200}+"\s*+:')
OBJECT_END = re.compile(r"(?m)^[ \t]*+\}[ \t]*+$")
LINE_END = re.compile(r"[ \t]*+\n?")
# Each field is read alone, since a template's `{{date}}` in another is not valid YAML.
FIELD = r"""(?im)^["']?(?:{})["']?[ \t]*+[:=](.*+(?>(?:\n[ \t\]-].*+)*))"""
LONGEST_FIELD, DEEPEST_FIELD = 2000, 20


def start_of(text: str, position: int) -> int:
    """The first offset from `position` on that is not white space."""
    return _past(SPACE, text, position)


def stop_of(text: str, position: int) -> int | None:
    """The end offset of the front matter at `position`, or None if there is none."""
    start = start_of(text, position)
    if OBJECT.match(text, start):
        return _object_stop(text, start)
    if not (opening := RULE.match(text, start)):
        return None
    field = FIRST_FIELD.match(text, opening.end())
    if not (field or opening["language"]):
        return None
    # A delimiter indented deeper than the fields is part of a value, unless there is no other.
    rule = re.escape(opening["rule"])
    for indent in (len(field["indent"]) if field else 0, ""):
        closing = rf"(?m)^[ \t]{{0,{indent}}}(?:{rule}|\.\.\.)[ \t]*+(?:\n|\Z)"
        if found := re.compile(closing).search(text, opening.end()):
            return found.end()
    return None


def values(front_matter: str, names: str) -> list[str]:
    """The entries of the field whose name matches the pattern `names`."""
    fields = front_matter[start_of(front_matter, 0) :]
    if opening := RULE.match(fields):
        fields = fields[opening.end() :].rstrip().rpartition("\n")[0]
    value = _in_json(fields, names) or _in_yaml(dedent(fields), names)
    entries = value.split(",") if isinstance(value, str) else value
    if not isinstance(entries, list):
        return []
    return [e.strip() for e in entries if isinstance(e, str) and e.strip() and e.isprintable()]


def _object_stop(text: str, start: int) -> int | None:
    try:
        stop = json.JSONDecoder().raw_decode(text, start)[1]
    except (ValueError, RecursionError):
        # Invalid JSON is still private, so look for its closing brace.
        if not (brace := OBJECT_END.search(text, start)):
            return None
        stop = brace.end()
    return _past(LINE_END, text, stop)


def _past(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


def _in_json(fields: str, names: str) -> object:
    with suppress(ValueError, RecursionError, AttributeError):
        named = json.loads(fields).items()
        return next((value for name, value in named if re.fullmatch(names, name.lower())), None)
    return None


def _in_yaml(fields: str, names: str) -> object:
    """TOML's lists and strings read as YAML too."""
    if not (field := re.search(FIELD.format(names), fields)):
        return None
    # People write `tags: #npc`, which YAML would take for a comment.
    text = re.sub(r"(?<=[\s\[,])#(?=\w)", "", f"field: {field[1][:LONGEST_FIELD]}")
    if text.count("[") + text.count("{") <= DEEPEST_FIELD:
        with suppress(yaml.YAMLError, RecursionError, ValueError):
            return yaml.load(text, yaml.BaseLoader)["field"]
    return None
