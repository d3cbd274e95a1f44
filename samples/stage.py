from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from accounts.models import User
from campaigns import membership
from campaigns.commands import Command, Result, execute
from campaigns.game import GAMES
from campaigns.models import Campaign, Member
from campaigns.viewer import Viewer
from campaigns.writing import Action, write
from characters import catalogue
from characters.founding import found_campaign
from characters.models import Character
from play import calls, effects
from play.chat.slash_commands import NARRATOR
from play.chat.talk import Say
from play.combat import combatants, fights, rounds
from play.combat.lineup import Lineup
from play.table import TableState
from play.trade import shops, stash
from rules.dice import Dice
from rules.fields import key_for

PLAYERS = 4
SEED = 7
LONGEST_FIGHT = 100
POTION = "gear:healing potion"


class Stage:
    """A new campaign and its seats. Its dice are seeded, so a script plays out alike each time."""

    def __init__(self, game: str, name: str, rm: User, players: Sequence[User]) -> None:
        self.rm = found_campaign(rm, name, game)
        campaign = self.rm.campaign
        self.players = [membership.join(campaign, user) for user in players] or [
            campaign.members.create(name=f"player{n + 1}") for n in range(PLAYERS)
        ]
        self.dice = Dice(SEED)
        self.shelves = catalogue.shelves(Viewer(self.rm))

    @property
    def campaign(self) -> Campaign:
        return Campaign.objects.get(pk=self.rm.campaign_id)

    @contextmanager
    def acting(self, member: Member | None = None) -> Iterator[tuple[Action, TableState]]:
        """One action, by the RM unless another member is given."""
        with write(member or self.rm, self.dice) as action:
            yield action, TableState.of(action.campaign)

    def send(self, member: Member, command: Command) -> Result:
        return execute(Viewer(member), command, dice=self.dice)

    def say(
        self, member: Member, text: str, *, to: Member | None = None, speaker: str = ""
    ) -> None:
        # In a sample, everyone speaks in character.
        own = self.campaign.characters.party().filter(player=member).first()
        speaker = speaker or (NARRATOR if member.is_rm and not to else "")
        self.send(member, Say(text, to.key if to else "", own.key if own else "", speaker))

    @contextmanager
    def playing(self, player: Member) -> Iterator[tuple[Action, TableState, Character]]:
        """One action by a player, with their character."""
        with self.acting(player) as (action, table):
            yield (
                action,
                table,
                next(c for c in table.characters.values() if c.is_played_by(player)),
            )

    def call(self, ask: Any, why: str = "") -> None:
        """The RM asks the party for a roll, and each player answers."""
        with self.acting() as (action, table):
            asked = calls.call_for(action, ask, table.party, why)
        for call in asked:
            with self.acting(call.character.player) as (action, table):
                calls.answer(action, table, action.campaign.calls.get(pk=call.pk))

    def prepare(self, name: str, foes: dict[str, int], hidden: str = "") -> str:
        with self.acting() as (action, _):
            lineup = fights.prepare(action, name)
            for foe, number in (foes | ({hidden: 1} if hidden else {})).items():
                creature = self.shelves["creature"][key_for(foe)]
                combatants.reinforce(action, lineup, creature, number, hidden=foe == hidden)
        return str(lineup.encounter.key)

    def begin(self, name: str, foes: dict[str, int], hidden: str = "") -> None:
        key = self.prepare(name, foes, hidden)
        with self.acting() as (action, _):
            fights.start(action, Lineup.load(action.campaign.encounters.get(key=key)))

    def fight(
        self,
        rule_on: Callable[[Action, Character], None],
        *,
        steps: int = LONGEST_FIGHT,
        until: Member | None = None,
    ) -> None:
        """Play to the end or, after `steps`, to that player's turn. `rule_on` is the RM's say."""
        for step in range(LONGEST_FIGHT):
            with self.acting() as (action, table):
                lineup = table.fighting()
                for character in lineup.characters.values():
                    rule_on(action, character)
                if len({lineup.fight.combatants[key].side for key in lineup.able()}) < 2:
                    return fights.end(action, lineup)
                if (key := lineup.current()) is None:
                    rounds.new_round(action, lineup)
                    continue
                if (player := lineup.characters[key].player) is None:
                    rounds.creatures_act(action, lineup)
                    continue
            if step >= steps and player == until:
                break
            self._take_turn(player)
        return None

    def trade(self, shop: str, buyer: Member, friend: Member) -> None:
        """Any loot is shared out. Then one player buys a potion, and hands it to another."""
        with self.acting() as (action, table):
            for loot in table.stores:
                stash.settle_loot(action, loot, taken=True)
                action.save()
                stash.split(action, table.party)
            key = shops.found(action, shop, 5, ["gear"], opened=True).key
        with self.playing(buyer) as (action, _, own):
            shops.buy(action, action.campaign.stores.get(key=key), own, POTION)
        with self.playing(buyer) as (action, table, own):
            [taker] = (each for each in table.party if each.is_played_by(friend))
            stash.give(action, own, taker, POTION)

    def lay(self, effect: str, player: Member) -> None:
        with self.acting() as (action, table):
            bearers = [each for each in table.party if each.is_played_by(player)]
            effects.lay(action, bearers, self.shelves["effect"][key_for(effect)])

    def _take_turn(self, player: Member) -> None:
        with self.playing(player) as (action, table, character):
            lineup, take_turn = table.fighting(), GAMES[action.campaign.game].take_turn
            lineup.fight, blow = take_turn(
                action.context, lineup.fight, lineup.actors(), character.key
            )
            aimed_at = lineup.fight.combatants[character.key].targets
            rounds.act(
                action, lineup, character, blow, "", [lineup.characters[k] for k in aimed_at]
            )
