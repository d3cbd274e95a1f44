"""The written part of the house rules."""

from collections.abc import Iterator

from campaigns.commands import Command
from campaigns.log.events import EntryKind
from campaigns.models import Audience, Campaign
from campaigns.viewer import Viewer
from campaigns.writing import Action
from common import merging
from journal import edit_merging, markup
from journal.links import Links
from journal.markdown import source
from journal.models import WrittenRules
from journal.models.written_rules import RULES_LENGTH
from rules.report import Line, Report

QUOTED_LENGTH = 300
MOST_QUOTED = 12


class WriteHouseRules(Command, tag="house_rules.write"):
    """Only what differs from `seen` changes, so two RMs' edits both hold."""

    text: str
    seen: str

    def run(self, action: Action) -> None:
        rules = written_rules(action.campaign)
        links = Links(action.viewer, rules.key)
        seen, typed = {"text": self.seen}, {"text": self.text}
        stored = {"text": (was := as_edited(action.viewer, rules))}
        if not (new := edit_merging.changes(seen, typed, stored, {"text": links}, RULES_LENGTH)):
            return
        if rules.pk is None:
            # Outside the log, so that undoing the first text only empties it.
            rules.save()
            rules.logged = rules.state()
        rules.text = new["text"]
        links.keep(rules.text)
        action.change(rules)
        before, after = source.public(was).strip(), source.public(rules.text).strip()
        title = f"{action.member.name} changes the written house rules"
        report = Report(title, parts=tuple(map(Line, _differences(before, after))))
        audience = Audience.SECRET if before == after else Audience.PUBLIC
        action.log(EntryKind.SETTINGS, report, audience=audience)


def written_rules(campaign: Campaign) -> WrittenRules:
    """The row is not saved until something is written."""
    return campaign.written_rules.first() or WrittenRules(campaign=campaign)


def as_edited(viewer: Viewer, rules: WrittenRules) -> str:
    return Links(viewer, rules.key).editable(rules.text).strip()


def _differences(before: str, after: str) -> list[str]:
    """The first lines that were removed or added, in the words that a reader sees."""
    changed = list(_changed_lines(before.splitlines(), after.splitlines()))
    quoted = ((what, markup.opening(line, QUOTED_LENGTH)) for what, line in changed[:MOST_QUOTED])
    lines = [f"{what}: {words}" for what, words in quoted if words]
    return [*lines, "And more."] if changed[MOST_QUOTED:] else lines


def _changed_lines(old: list[str], new: list[str]) -> Iterator[tuple[str, str]]:
    for tag, a, b, c, d in merging.opcodes(old, new):
        if tag != "equal":
            yield from (("Removed", line) for line in old[a:b] if line.strip())
            yield from (("Added", line) for line in new[c:d] if line.strip())
