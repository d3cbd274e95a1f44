"""What a game's sample script uses to play a campaign."""

from collections.abc import Callable, Sequence
from typing import Any

from accounts.models import User
from campaigns import membership
from campaigns.commands import Command, Key, Result, execute
from campaigns.game import GAMES, HAZARD
from campaigns.log.changes import as_json
from campaigns.log.events import Acted, EntryKind
from campaigns.models import Campaign, Member
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters import catalogue, lifecycle
from characters.models import Character
from play import calls, effects
from play.access import keys_of, playing
from play.chat.slash_commands import NARRATOR
from play.chat.talk import Say
from play.combat import combatants, fights, rounds
from play.consequences.commands import SpringHazard
from play.models import Store
from play.recording import record
from play.table import TableState
from play.trade import deals, shops, stash
from rules.dice import Dice
from rules.fields import key_for
from rules.shops import Till, lot_size
from samples.founding import found_campaign

PLAYERS = 4
SEED = 7
LONGEST_FIGHT = 100
POTION, ARROWS = "gear:healing potion", "gear:arrows"


class AutoAttack(Command, tag="sample.auto-attack"):
    """A player's turn, played as the game would play a creature's."""

    for_players = True
    is_internal = True
    character: Key

    def run(self, action: Action) -> None:
        table, character = playing(action.viewer, self.character)
        lineup, key = table.fighting(), character.key
        take_action = GAMES[action.campaign.game].take_action
        lineup.fight, blow = take_action(action.context, lineup.fight, lineup.actors(), key)
        targets = lineup.fight.combatants[key].targets
        lineup.take_action(key, character.sheet)
        cast = [lineup.characters[each] for each in (key, *targets)]
        record(action, EntryKind.ATTACK, blow, cast, Acted(key, targets), lineup=lineup)


class AddCharacter(Command, tag="sample.add-character"):
    """Its sheet is trusted, so only the server's own scripts may send it."""

    for_players = True
    is_internal = True
    name: str
    sheet: Any
    notes: str = ""
    npc: bool = False

    def run(self, action: Action) -> Character:
        new = lifecycle.begin(action, self.name, self.sheet, npc=self.npc, notes=self.notes)
        lifecycle.finish(action, new, self.sheet)
        return new


class Stage:
    """A new campaign and its members. Its dice are seeded, so a script always plays the same."""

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

    @property
    def party(self) -> list[str]:
        return keys_of(TableState(self.campaign).party)

    def hero(self, player: Member) -> str:
        return self.campaign.characters.party().get(player=player).key

    def send(self, member: Member, command: Command) -> Result:
        return execute(Viewer(member), command, dice=self.dice)

    def say(
        self, member: Member, text: str, *, to: Member | None = None, speaker: str = ""
    ) -> None:
        # In a sample, everyone speaks in character.
        own = self.campaign.characters.party().filter(player=member).first()
        speaker = speaker or (NARRATOR if member.is_rm and not to else "")
        self.send(member, Say(text, to.key if to else "", own.key if own else "", speaker))

    def call(self, ask: Any, why: str = "") -> None:
        """The RM asks the party for a roll, and each player answers."""
        for call in self.send(self.rm, calls.CallForRoll(as_json(ask), self.party, why)).value:
            self.send(call.character.player, calls.AnswerCall(call.key))

    def spring(self) -> None:
        """The starter set's hazard catches the whole party."""
        self.send(self.rm, SpringHazard(catalogue.listed(self.campaign, HAZARD)[0].key))

    def prepare(self, name: str, foes: dict[str, int], hidden: str = "") -> str:
        first, *others = (
            combatants.Reinforcements(key_for(foe), number, hidden=foe == hidden)
            for foe, number in (foes | ({hidden: 1} if hidden else {})).items()
        )
        key: str = self.send(self.rm, fights.PrepareFight(first, name)).value.key
        for joining in others:
            self.send(self.rm, combatants.Reinforce(key, joining))
        return key

    def begin(self, name: str, foes: dict[str, int], hidden: str = "") -> None:
        self.send(self.rm, fights.StartFight(self.prepare(name, foes, hidden)))

    def fight(
        self,
        rule_on: Callable[[Character], Command | None],
        *,
        steps: int = LONGEST_FIGHT,
        until: Member | None = None,
    ) -> None:
        """Play to the end or, after `steps`, to that player's turn.

        `rule_on` takes a character and gives the RM's next decision, or None if none is due.
        """
        for step in range(LONGEST_FIGHT):
            while decision := next(filter(None, map(rule_on, self._fighters())), None):
                self.send(self.rm, decision)
            lineup = TableState(self.campaign).fighting()
            key = lineup.current()
            if len({lineup.fight.combatants[each].side for each in lineup.able()}) < 2:
                self.send(self.rm, fights.EndFight(lineup.encounter.key, "drop", "end"))
                return
            if key is None:
                self.send(self.rm, rounds.NewRound())
            elif (player := lineup.characters[key].player) is None:
                self.send(self.rm, rounds.CreaturesAct())
            elif step >= steps and player == until:
                return
            else:
                self.send(player, AutoAttack(key))

    def _fighters(self) -> list[Character]:
        return list(TableState(self.campaign).fighting().characters.values())

    def trade(self, shop: str, buyer: Member, friend: Member) -> None:
        """Any loot is shared out. Then one player buys a potion, and hands it to another.

        The shop has a few odd arrows too, of which the friend buys some and sells some back.
        """
        for loot in self.campaign.stores.filter(status=Store.Status.LOOT, void=False):
            self.send(self.rm, stash.SettleLoot(loot.key))
            self.send(self.rm, stash.SplitStash(self.party))
        key = self.send(self.rm, shops.CreateShop(shop, 5, ["gear"])).value.key
        self.send(self.rm, shops.EditShop(key, wares=[ARROWS], count=27))
        self.buy(buyer, key, POTION)
        self.send(buyer, stash.HandOver(self.hero(buyer), self.hero(friend), POTION))
        self.buy(friend, key, ARROWS, 18)
        till = self._till(key)
        offer = till.offering(till.wares[ARROWS].part(12))
        self.send(friend, deals.Sell(key, self.hero(friend), ARROWS, 12, offer))

    def buy(self, player: Member, shop: str, ware: str, number: int = 0) -> None:
        """By default, as many as the catalogue's price is for."""
        till = self._till(shop)
        number = number or lot_size(till.wares[ware])
        price = till.asking(ware, number)
        self.send(player, deals.Buy(shop, self.hero(player), ware, number, price))

    def _till(self, shop: str) -> Till:
        return deals.till_of(self.campaign.stores.get(key=shop))

    def lay(self, effect: str, player: Member) -> None:
        self.send(self.rm, effects.LayEffect([self.hero(player)], key_for(effect)))
