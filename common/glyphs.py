"""Small pictures in HTML: icons, bars, clocks, moons and dice."""

import math
import re
from collections.abc import Sequence
from functools import cache, lru_cache

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from lucide.templatetags.lucide import lucide

from rules.report import Die

LOW = 1 / 3
TOPIC_ICONS = {
    "xp": "sparkles",
    "level": "chevrons-up",
    "harm": "heart-crack",
    "healing": "heart-pulse",
    "fall": "triangle-alert",
    "death": "skull",
    "ruling": "gavel",
    "effect": "timer",
    "reminder": "alarm-clock",
    "words": "feather",
}
SPOKEN_MARKS = {"hit": " (success)", "dropped": " (dropped)"}


@cache
def icon(name: str) -> SafeString:
    """A minimal SVG, since icons are much of each update. The `.icon` class styles it."""
    shapes = re.sub(r"\s*\n\s*", "", lucide(name).partition(">")[2])
    return SafeString(f'<svg viewBox="0 0 24 24" aria-hidden="true" class="icon">{shapes}')


@lru_cache(maxsize=1024)
def bar(value: int, full: int, kind: str = "") -> SafeString:
    """An SVG, because the content security policy allows no inline width."""
    share = min(1, max(0, value) / full) if full > 0 else 0
    return format_html(
        '<svg class="bar {}" aria-hidden="true"><rect width="{}%"/></svg>',
        kind or ("low" if share <= LOW else ""),
        round(100 * share),
    )


@lru_cache(maxsize=256)
def clock_face(filled: int, segments: int) -> SafeString:
    """A circle in equal segments, filled clockwise from the top."""

    def point(segment: float) -> str:
        angle = math.tau * segment / segments
        return f"{10 * math.sin(angle):.2f} {-10 * math.cos(angle):.2f}"

    # Each arc is drawn in halves, so that one segment can be the whole circle.
    wedges = (
        ("filled" if n < filled else "", point(n), point(n + 0.5), point(n + 1))
        for n in range(segments)
    )
    wedge = '<path class="{}" d="M0 0L{}A10 10 0 0 1 {}A10 10 0 0 1 {}Z"/>'
    return format_html(
        '<svg class="clock-face" viewBox="-11 -11 22 22" aria-hidden="true">{}</svg>',
        format_html_join("", wedge, wedges),
    )


@cache
def moon_face(eighth: int) -> SafeString:
    """A moon, that many eighths of its cycle after it was new. It waxes from the right."""
    bulge, is_waxing = math.cos(math.tau * eighth / 8), eighth <= 4
    # The lit part is bounded by half of the rim, and by half of an ellipse.
    rim = f"M0-9A9 9 0 0 {is_waxing:d} 0 9"
    edge = f"A{9 * abs(bulge):.1f} 9 0 0 {is_waxing == (bulge < 0):d} 0-9"
    return format_html(
        '<svg class="moon-face" viewBox="-10 -10 20 20" aria-hidden="true">'
        '<circle r="9"/><path d="{}"/></svg>',
        rim + edge,
    )


def topic_icon(topic: str) -> str:
    return icon(TOPIC_ICONS[topic]) if topic else ""


def drawn(dice: Sequence[Die]) -> SafeString:
    return SafeString("".join(map(_drawn, dice)))


def spoken(dice: Sequence[Die]) -> str:
    said = (" then ".join(_shown(die)) + SPOKEN_MARKS.get(die.mark, "") for die in dice)
    return ", ".join(said) or "no dice"


def _shown(die: Die) -> list[str]:
    return ["−0+"[face - 1] if die.fate else str(face) for face in die.faces]


@lru_cache(maxsize=1024)
def _drawn(die: Die) -> SafeString:
    if die.sides == 6:
        face = '<i class="die pips-{face} {mark}"></i>'
    else:
        face = '<i class="die numbered d{sides} {mark}">{face}</i>'
    values = ({"face": each, "sides": die.sides, "mark": die.mark} for each in _shown(die))
    faces = format_html_join("", face, values)
    return format_html('<span class="chain">{}</span>', faces) if len(die.faces) > 1 else faces
