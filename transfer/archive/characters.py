"""One character as a JSON file, to take to another campaign. Its history stays behind."""

from typing import Annotated, Any, Generic, TypeVar

from msgspec import Meta, structs

from campaigns.commands import Command
from campaigns.game import GAMES
from campaigns.refusals import Forbidden
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters import catalogue, lifecycle
from characters.models import Character
from characters.models.character import NOTES_LENGTH
from characters.references import with_local_keys
from journal import images
from rules import effects
from rules.abilities import veiling
from rules.counters import COUNTER
from rules.refusal import Refusal
from transfer.archive.tables import LATEST_CLOCK
from transfer.shared import records
from transfer.shared.faults import BadData, explaining_errors
from transfer.shared.manifest import CHARACTER, Label, decode, foreign, indented, insist_readable
from transfer.upgrades import files as upgrades
from transfer.upgrades.files import VERSION

LARGEST = 2 * 2**20

SheetT = TypeVar("SheetT")


class CharacterFile(Label, Generic[SheetT]):
    name: Annotated[str, Meta(min_length=1, max_length=70)]
    notes: Annotated[str, Meta(max_length=NOTES_LENGTH)]
    sheet: SheetT
    portrait: bytes  # JSON holds it as base64.
    clock: Annotated[int, Meta(ge=0, le=LATEST_CLOCK)]


def export_character(character: Character, *, for_rm: bool = False) -> bytes:
    campaign = character.campaign
    image = campaign.images.filter(key=character.portrait).first()
    portrait = image.read() if image else b""
    label: dict[str, Any] = {"format": CHARACTER, "version": VERSION, "game": campaign.game}
    name, notes, sheet = character.name, character.shared_notes, _portable(character.sheet)
    if not for_rm:
        is_secret = veiling.secrecy(catalogue.by_key(campaign, COUNTER), sheet)
        sheet = veiling.veiled_holder(sheet, is_secret)
    return indented(CharacterFile(name, notes, sheet, portrait, campaign.clock, **label))


def _portable(sheet: Any) -> Any:
    """Effects go by this campaign's clock, and some are secret. So are an attacker's numbers."""
    sheet = effects.bearing(sheet, {})
    return structs.replace(sheet, blows=()) if records.waiting_hits(sheet) else sheet


class ImportCharacter(Command, tag="character.import"):
    for_players = True
    content: bytes
    npc: bool = False

    @explaining_errors()
    def run(self, action: Action) -> Character:
        insist_may_import(action.viewer)
        if self.npc:
            action.viewer.insist_rm()
        file = _read(self.content, action.campaign.game, action.campaign.clock)
        game, name = GAMES[action.campaign.game], " ".join(file.name.split())
        if not name:
            raise BadData("the character has no name")
        records.check_sheet(game, name, file.sheet)
        if any(hit.use.user for hit in records.waiting_hits(file.sheet)):
            raise BadData("a blow that waits names another character")
        if file.portrait:
            records.check_picture(file.portrait)
        sheet = with_local_keys(game, file.sheet, catalogue.shelves(action.viewer))
        sheet = game.retime(sheet, file.clock, action.campaign.clock)
        character = lifecycle.begin(action, name, sheet, npc=self.npc, notes=file.notes)
        character.status = Character.Status.ACTIVE
        records.smoke_test_sheet(action.viewer, character)
        action.read(action.campaign, "clock")
        lifecycle.finish(action, character, sheet, "imported from a file")
        if file.portrait:
            character.portrait = images.store(action.member, file.portrait).key
            character.save(update_fields=["portrait"])
        return character


def insist_may_import(viewer: Viewer) -> None:
    if not viewer.may_edit_numbers:
        referee = viewer.campaign.system.referee
        raise Forbidden(f"Here the {referee} sets a sheet's numbers, so send them the file.")


def _read(content: bytes, game: str, clock: int) -> CharacterFile[Any]:
    if content.startswith(b"PK"):
        raise Refusal(f"{foreign(CHARACTER)} Import a campaign from the list of your campaigns.")
    if len(content) > LARGEST:
        raise Refusal(f"That file is over {LARGEST // 2**20} MB, which is more than a character.")
    label = insist_readable(content, CHARACTER)
    if label.game != game:
        theirs, ours = GAMES[label.game].system.name, GAMES[game].system.name
        raise Refusal(f"That character is for {theirs}, and this campaign plays {ours}.")
    content = upgrades.character(content, label.version, clock)
    shape: Any = CharacterFile
    file: CharacterFile[Any] = decode(content, shape[GAMES[game].system.sheet], "the character")
    return file
