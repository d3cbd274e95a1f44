"""Signal receivers that keep scenes in step with fights, and delete a scene's files."""

from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.db.models.signals import post_delete
from django.dispatch import receiver

from campaigns import revisions
from campaigns.log.changes import Change, changes_by
from campaigns.log.undo import undone
from campaigns.models import Entry
from campaigns.writing import Action
from characters.models import Character
from characters.models.character import PARTY_KINDS
from play import signals
from play.combat import combatants
from play.combat.lineup import Lineup
from play.models import Encounter
from scenes import fight_undo, hiding, placement, tiles
from scenes.models import Scene, Stroke, Token

revisions.watch(Scene)
revisions.watch(Token, through="scene")
revisions.watch(Stroke, through="scene")


@receiver(signals.fight_starting)
def show_scene_and_add_tokens(action: Action, lineup: Lineup, **kwargs: Any) -> None:
    if own := action.campaign.scenes.of_fight(lineup.encounter.key):
        fight_undo.show(action, own)
    _forget_preparation(action)
    if scene := own or _shown(action):
        for key in hiding.hidden_among(lineup.encounter, lineup.characters):
            lineup.fight = lineup.fight.changing(key, hidden=True)
        with fight_undo.recording(action, scene.tokens.all()):
            placement.place_combatants(action, scene, lineup, lineup.characters)


@receiver(signals.fight_copied)
def copy_places(
    action: Action, source: Encounter, copy: Encounter, cast: dict[str, Character], **kwargs: Any
) -> None:
    placement.copy_places(action, source, copy, cast)


@receiver(signals.joining)
def hidden_already(lineup: Lineup, keys: list[str], **kwargs: Any) -> set[str]:
    return hiding.hidden_among(lineup.encounter, keys)


@receiver(signals.reinforced)
def place_newcomers(action: Action, lineup: Lineup, keys: list[str], **kwargs: Any) -> None:
    own = action.campaign.scenes.of_fight(lineup.encounter.key)
    if scene := own or (lineup.encounter.is_running and _shown(action)):
        with fight_undo.recording(action, scene.tokens.all()):
            placement.place_combatants(action, scene, lineup, keys)


@receiver(signals.befriending)
def keep_tokens(action: Action, character: Character, **kwargs: Any) -> None:
    """A foe's token goes when its fight ends. A companion's stays."""
    begun = [each.key for each in action.campaign.encounters.unfinished() if each.begun]
    with fight_undo.recording(action, theirs := Token.objects.filter(character=character)):
        theirs.filter(fight__in=begun).update(fight="")


@receiver(signals.hiding)
def hide_tokens_too(action: Action, lineup: Lineup, keys: list[str], **kwargs: Any) -> None:
    """Hiding is not recorded for undo, or undoing an earlier entry could reveal the token."""
    theirs = hiding.tokens_of(lineup.encounter, keys)
    if lineup.is_hidden(keys[0]):
        hiding.conceal(theirs)
    else:
        with fight_undo.recording(action, theirs):
            hiding.expose(theirs)


@receiver([signals.leaving_the_fight, signals.fight_pausing])
def keep_hidden(action: Action, lineup: Lineup, keys: list[str], **kwargs: Any) -> None:
    """A hidden combatant's token stays hidden when they leave, or the fight pauses or ends."""
    if unseen := [lineup.characters[key] for key in keys if lineup.is_hidden(key)]:
        theirs = Token.objects.filter(character__in=unseen, fight__in=["", lineup.encounter.key])
        # Players have tokens on scenes that they left long ago, which the fight has not touched.
        theirs = theirs.filter(
            Q(scene__key=action.campaign.scene) | ~Q(character__kind__in=PARTY_KINDS)
        )
        with fight_undo.recording(action, theirs):
            hiding.conceal(theirs)


@receiver(undone)
def revert(action: Action, entries: list[Entry], **kwargs: Any) -> None:
    fight_undo.revert(action, entries)
    # If the entry that the RM chose to undo hid a combatant, show their token too.
    for (fight, key), hidden in combatants.hidden_by(entries[0]).items():
        if hidden:
            hiding.expose(hiding.tokens_of(action.campaign.encounters.get(key=fight), [key]))
    if any(_affects_visibility(change) for entry in entries for change in changes_by(entry)):
        hiding.hide_combatants(action)
    if action.campaign.fight and any(c.path == ("fight",) for e in entries for c in changes_by(e)):
        _forget_preparation(action)  # A fight's end or pause was undone, so it is on again.


@receiver(post_delete, sender=Scene)
def delete_files(instance: Scene, **kwargs: Any) -> None:
    """Only on commit, since a rollback cannot bring a file back. A duplicate may still use them."""
    sharers = Scene.objects.filter(campaign=instance.campaign_id, picture=instance.picture.name)
    if instance.picture and not sharers.exists():
        transaction.on_commit(partial(tiles.forget, instance))
        transaction.on_commit(partial(instance.picture.delete, save=False))


def _forget_preparation(action: Action) -> None:
    """Clear the shown scene's undo history, and any step that could unhide a combatant."""
    strokes = Stroke.objects.filter(scene__campaign=action.campaign)
    strokes.filter(Q(scene__key=action.campaign.scene) | Q(verb=Stroke.Verb.HIDE)).delete()


def _affects_visibility(change: Change) -> bool:
    """Whether it changed which fight is on, who is in one, or who is hidden there."""
    match change.path:
        case ("status",) | ("data", "combatants", _) | ("data", "combatants", _, "hidden"):
            return change.model == Encounter._meta.label_lower
    return False


def _shown(action: Action) -> Scene | None:
    key = action.campaign.scene
    return action.campaign.scenes.filter(key=key).first() if key else None
