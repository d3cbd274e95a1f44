"""Panels for the clock, the composer, and a player's sheets or the RM's tools."""

from typing import NamedTuple, Self

from campaigns.game import GAMES
from campaigns.panels import Panel
from campaigns.rows import Row
from campaigns.viewer import Viewer
from characters.models import Character
from play.table import TableState
from rules.clock import day_of, time_of

FIGHTS_LISTED = 5
SHEET, UNDO = "play/parts.jinja#sheet", "play/parts.jinja#undo"


class Named(NamedTuple):
    key: str
    name: str


class ClockPanel(Panel, kw_only=True):
    template = "play/clock.jinja"
    day: str  # "3 March".
    year: str  # Blank if the campaign counts plain days.
    weekday: str
    time: str
    is_rm: bool

    id = "clock"

    @classmethod
    def of(cls, viewer: Viewer, table: TableState) -> Self:
        almanac, now = table.campaign.almanac, table.campaign.clock
        today = almanac.day(day_of(now))
        return cls.within(
            table.campaign,
            day=almanac.short_name(today.number),
            year="" if almanac.is_plain else almanac.year_name(today.date.year),
            weekday=almanac.weekday_name(today.number),
            time=time_of(now),
            is_rm=viewer.is_rm,
        )


class ComposerPanel(Panel, kw_only=True):
    template = "play/composer.jinja"
    name: str
    voices: list[Named]  # A player's characters and companions.
    others: list[Named]
    has_co_rm: bool
    referee: str
    is_rm: bool
    may_type_dice: bool

    id = "composer"

    @classmethod
    def of(cls, viewer: Viewer, table: TableState) -> Self:
        others = [member for member in table.members if member != viewer.member]
        return cls.within(
            table.campaign,
            name=viewer.member.name,
            voices=[
                Named(c.key, c.name)
                for c in table.party_and_companions
                if c.is_played_by(viewer.member)
            ],
            # Players whisper to all the RMs at once, so no RM is listed for them by name.
            others=[Named(m.key, m.name) for m in others if viewer.is_rm or not m.is_rm],
            has_co_rm=any(m.is_rm for m in others) and viewer.is_rm,
            referee=table.campaign.system.referee,
            is_rm=viewer.is_rm,
            may_type_dice=viewer.may_type_dice,
        )


class SheetsPanel(Panel, kw_only=True):
    template = "play/sheets.jinja"
    sheets: list[tuple[str, Row]]  # Each with its character's name.
    drafts: list[Named]
    has_character: bool  # Finished or not. A companion is not enough.

    id = "desk"

    @classmethod
    def of(cls, viewer: Viewer, table: TableState) -> Self:
        sheet, member = GAMES[table.campaign.game].panel, viewer.member
        own_first = sorted(table.party, key=lambda character: character.player_id != member.pk)
        drafts = table.players_characters(Character.Status.DRAFT)
        played = [c for c in (*own_first, *table.companions) if c.is_played_by(member)]
        own = [(c.name, sheet(viewer, c)) for c in played]
        return cls.within(
            table.campaign,
            sheets=[(name, Row(panel.id, SHEET, panel)) for name, panel in own],
            drafts=[Named(c.key, c.name) for c in drafts if c.is_played_by(member)],
            has_character=any(c.is_played_by(member) for c in (*own_first, *drafts)),
        )


class ToolsPanel(Panel, kw_only=True):
    template = "play/tools.jinja"
    undo: Row | None
    fight: str  # The running fight's key.
    waiting: list[tuple[Named, str]]  # Other fights, each with its status.
    party_note: str
    alone: bool
    has_abilities: bool
    has_effects: bool
    has_shops: bool

    id = "desk"

    @classmethod
    def of(cls, viewer: Viewer, table: TableState) -> Self:
        campaign, last = table.campaign, table.last_action
        note, sheets = GAMES[campaign.game].party_note, [c.sheet for c in table.party]
        # A run that is unfinished takes its plan's place. What has never been run comes first.
        busy = {campaign.fight, *(each.plan for each in table.encounters)}
        idle = sorted(table.encounters, key=lambda each: (not each.begun, each.runs > 0))
        waiting = [(Named(e.key, e.name), e.status) for e in idle if e.key not in busy]
        return cls.within(
            campaign,
            undo=last and Row("undo-last", UNDO, campaign.pk, last.key, last.report.title),
            fight=campaign.fight,
            waiting=waiting[:FIGHTS_LISTED],
            party_note=note(campaign.house, sheets) if note and sheets else "",
            alone=len(table.members) == 1,
            has_abilities=GAMES[campaign.game].tactics is not None,
            has_effects=campaign.system.body is not None,
            has_shops=campaign.system.trade is not None,
        )
