"""Random edits here and in copies of the vault, with imports and exports between them.

Every line has a number of its own. None may be lost unless somebody took it out, and none that was
hidden may reach a player.
"""

import re
from itertools import count
from random import Random

import pytest

from campaigns.commands import execute
from campaigns.viewer import Viewer
from journal.editing import Draft, EditPage
from journal.models import Page
from tests.journal.desk import Editor
from tests.vaults.carrying import exported, zipped
from transfer.shared.text import Text, parted
from transfer.vaults import clashes
from transfer.vaults.importing import import_journal
from transfer.vaults.models import Version

LINE = re.compile(r"line\d+")
WORDS = ["the", "old", "bell", "abbot", "drowned", "at", "night", "in", "a", "tower", "owes", "Tom"]
HIDING = ["%%{}%%", "<!-- {} -->", "> [!secret]\n> {}", "%%\n{}\n%%"]
SETTINGS = {".obsidian/app.json": "{}"}


def lines_in(*texts):
    return set(LINE.findall(" ".join(texts)))


class Story:
    def __init__(self, cast, seed, folder):
        self.cast, self.chance, self.folder, self.numbers = cast, Random(seed), folder, count()
        self.written, self.taken_out, self.hidden = set(), set(), set()
        self.rewritten_in_a_vault = set()
        places = ("People/Tom", "People/Abbot", "Places/Inn")
        self.copies = [{f"{place}.md": self.note() for place in places} | SETTINGS]
        self.bring()
        self.reveal()

    def line(self):
        return " ".join([f"line{next(self.numbers)}", *self.chance.choices(WORDS, k=4)])

    def note(self):
        return str(Text("\n\n".join(self.line() for _ in range(4))))

    def page(self):
        return self.chance.choice(list(Page.objects.existing().order_by("pk")))

    def file(self):
        copy = self.chance.choice(self.copies)
        return copy, self.chance.choice([path for path in copy if path.endswith(".md")])

    def edited(self, text, *, may_hide=True, in_vault=False):
        """With one paragraph added, hidden, moved, rewritten or taken out."""
        body, secret = (part.split("\n\n") if part else [] for part in text)
        verb = self.chance.choice(
            ["add", "add", "move", "rewrite", "cut", *["hide"] * 2 * may_hide]
        )
        is_free = self.rewritten_in_a_vault.isdisjoint if in_vault else bool
        whole = (each for each in body if LINE.match(each) and "\n" not in each)
        plain = [each for each in whole if is_free(lines_in(each))]
        if verb == "add" or not plain:
            body.insert(self.chance.randint(0, len(body)), old := self.line())
        else:
            old = self.chance.choice(plain)
        at = body.index(old)
        if verb == "move":
            body.insert(self.chance.randrange(len(body)), body.pop(at))
        elif verb == "hide":
            # A line that a vault hides is still open here until that copy comes in.
            self.hidden |= lines_in(old) if not in_vault or not plain else set()
            if self.chance.random() < 0.5:
                body[at] = self.chance.choice(HIDING).format(old)
            else:
                secret.append(body.pop(at))
        elif verb != "add":
            body[at : at + 1] = [self.line()] if verb == "rewrite" else []
            self.taken_out |= lines_in(old)
        if in_vault and verb in ("rewrite", "cut", "hide"):
            # Two copies that rewrite one line look just like one copy that rewrites it twice.
            self.rewritten_in_a_vault |= lines_in(old)
        return Text("\n\n".join(body), "\n\n".join(secret))

    def rm_edits(self):
        editor = Editor(self.cast.rm, self.page())
        texts = (editor.values.get(part, [""])[0].strip() for part in ("body", "secret"))
        text = self.edited(Text(*texts))
        assert editor.save(**text._asdict())
        self.written |= lines_in(*text)

    def player_adds(self):
        if (page := self.page()).audience == "public":
            editor, line = Editor(self.cast.ana, page), self.line()
            assert editor.save(body=f"{editor.values.get('body', [''])[0].strip()}\n\n{line}")
            self.written |= lines_in(line)

    def reveal(self):
        assert Editor(self.cast.rm, self.page()).save(audience="public", shared="on")

    def rename_here(self):
        page, title = self.page(), f"Page {next(self.numbers)}"
        execute(Viewer(self.cast.rm.member), EditPage(page.key, Draft(page.title), Draft(title)))

    def edit_file(self):
        copy, path = self.file()
        copy[path] = str(self.edited(parted(copy[path]), in_vault=True))

    def add_secret_to_file(self):
        copy, path = self.file()
        (body, secret), line = parted(copy[path]), self.line()
        self.hidden |= lines_in(line)
        copy[path] = str(Text(body, f"{secret or ''}\n\n{line}".strip()))

    def move_file(self):
        copy, path = self.file()
        folder, _, name = path.rpartition("/")
        number = next(self.numbers)
        copy[self.chance.choice([f"{folder}/N{number}.md", f"F{number}/{name}"])] = copy.pop(path)

    def copy_vault(self):
        """Of a state that has come in. Any other looks like the next one with lines cut."""
        self.bring(copy := self.chance.choice(self.copies))
        self.copies.append(dict(copy))

    def export(self):
        self.copies.append({path: each.decode() for path, each in exported(self.cast.rm).items()})

    def bring(self, whole=None):
        copy, path = self.file()
        bare = {path: text for path, text in copy.items() if path[0] != "."}
        files = whole or self.chance.choice([copy, copy, bare])
        file = self.folder / "vault.zip"
        file.write_bytes(zipped(files).read())
        if not whole and Page.objects.exists() and self.chance.random() < 0.25:
            file = self.folder / path.rpartition("/")[2]
            file.write_text((files := {path: copy[path]})[path])
        report = import_journal(self.cast.rm.member.pk, file)
        if not any("could be" in item.words for item in report.skipped.listed):
            self.written |= lines_in(*files.values())

    def keep_a_page(self):
        if clash := Version.objects.clashes(self.cast.campaign).order_by("pk").first():
            self.taken_out |= lines_in(clash.body, clash.secret) - self.in_pages()
            execute(Viewer(self.cast.rm.member), clashes.KeepPage(clash.key))

    def in_pages(self):
        return lines_in(*(f"{page.body} {page.secret}" for page in Page.objects.all()))

    def check(self):
        waiting = Version.objects.clashes(self.cast.campaign)
        there = self.in_pages() | lines_in(*(f"{each.body} {each.secret}" for each in waiting))
        assert self.written - self.taken_out <= there
        for page in Page.objects.filter(audience="public"):
            assert self.hidden.isdisjoint(lines_in(self.cast.ana.read("page", page)))


MOVES = {
    Story.rm_edits: 4,
    Story.player_adds: 2,
    Story.reveal: 1,
    Story.rename_here: 0.5,
    Story.edit_file: 7,
    Story.add_secret_to_file: 1,
    Story.move_file: 1,
    Story.copy_vault: 0.5,
    Story.export: 1,
    Story.bring: 6,
    Story.keep_a_page: 1,
}
FURTHER = [pytest.param(seed, marks=pytest.mark.drill) for seed in range(4, 40)]


@pytest.mark.parametrize("seed", [*range(4), *FURTHER])
def test_no_line_is_lost_and_none_that_was_hidden_is_shown(cast, seed, tmp_path):
    story = Story(cast, seed, tmp_path)
    for move in story.chance.choices(list(MOVES), MOVES.values(), k=70):
        move(story)
        if move in (Story.bring, Story.reveal):
            story.check()
    assert Version.objects.filter(clash="", exported=False).exclude(grew_from="").exists()
