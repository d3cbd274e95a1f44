"""Every route of the site, with who may use it. A new route must be added here."""

import os
from dataclasses import dataclass, field
from datetime import UTC, datetime

from campaigns.game import GAMES
from talishar_site.benchmark.sweep import finding

# Ana owns whatever a route names, and Ben is the other player. The outsider is the RM of another
# campaign, and the host runs the site but is no member either.
RM = frozenset({"rm"})
OWNER = RM | {"ana"}
MEMBERS = OWNER | {"ben"}
HOST = frozenset({"host"})
SIGNED_IN = MEMBERS | HOST | {"outsider"}
ANYONE = SIGNED_IN | {"stranger"}
NOBODY = frozenset()

IN_A_FIGHT = {"overrule": "", "waive": "in-a-fight"}
INTENT = {"verb": "intent", "intent": "Listen"}
UNTRAINED = {"overrule": "", "waive": "untrained", "target": "{hero}"}
NEXT_YEAR = f"{datetime.now(UTC).year + 1}-06-15T12:00"


@dataclass
class Route:
    """`path` gives its parameters. There and in `query` and `data`, `{hero}` is a world's key."""

    name: str
    path: str = ""
    get: frozenset = NOBODY
    post: frozenset = NOBODY
    query: str = ""
    data: dict = field(default_factory=dict)  # Beside what its form holds.
    variants: tuple = ()  # Other data, with which it sends another command.
    of_site: bool = False  # It is outside any campaign.
    unknown: int = 404  # Its answer to a key that names nothing.
    only_in: str = ""  # Its game, where its name does not say.

    def __str__(self):
        return f"{self.name} {self.path}".strip()

    @property
    def game(self):
        prefix = self.name.split("-")[0]
        return prefix if prefix in GAMES and not self.of_site else self.only_in


def page(name, who, path="", **more):
    return Route(name, path, get=who, **more)


def form(name, who, path="", **more):
    return Route(name, path, get=who, post=who, **more)


def button(name, who, path="", **more):
    return Route(name, path, post=who, **more)


SITE = [
    page("healthz", ANYONE),
    page("progress", ANYONE),
    page("rules", ANYONE),
    page("reference", ANYONE, "{game}"),
    page("terms", ANYONE, "{game}"),
    page("talishar-odds", ANYONE),
    form("login", ANYONE),
    button("logout", ANYONE),
    form("sign-up", ANYONE),
    form("setup", NOBODY, "{setup}"),  # The site has a host, so the link is spent.
    form("password-reset", ANYONE, "{account} {reset}"),
    form("join", ANYONE, "{invitation}"),
    page("calendar-feed", ANYONE, "{feed}"),
    page("service-worker", ANYONE),
    page("home", SIGNED_IN),
    page("notices", SIGNED_IN),
    button("push-key", SIGNED_IN),
    button("device-add", SIGNED_IN),
    button("device", frozenset({"ana"}), "{device}"),
    form("device-test", frozenset({"ana"}), "{device}"),
    form("account", SIGNED_IN),
    form("password-change", SIGNED_IN),
    form("account-delete", SIGNED_IN),
    form("campaign-new", SIGNED_IN),
    form("campaign-import", SIGNED_IN),
    form("host", HOST),
    button("person-reset-link", HOST, "{account}"),
    form("person-make-host", HOST, "{account}"),
    form("person-delete", HOST, "{account}"),
    button("sample", HOST, data={"game": "{game}"}),
]
for each in SITE:
    each.of_site = True

CAMPAIGNS = [
    page("members", MEMBERS),
    button("invitation", RM),
    button("member-role", RM, "{seat}", data={"role": "rm"}),
    form("member-remove", OWNER, "{seat}"),
    form("member-free", RM, "{seat}"),
    Route("house-rules", get=MEMBERS, post=RM),
    form("written-rules", RM, data={"text": "No rolls in the dark."}),
    Route("settings", get=MEMBERS, post=RM, data={"name": "The Iron Road"}),
    button("campaign-archive", RM),
    form("campaign-delete", RM, data={"name": "The Salt Road"}),
    page("campaign-export", RM),
    page("packs", RM),
    form("pack-new", RM, data={"title": "The ford", "keys": "all:creature"}),
    form("pack-edit", RM, "{recipe}", data={"keys": "all:creature"}),
    page("pack-export", RM, "{recipe}"),
    button("pack-forget", RM, "{recipe}"),
    form("pack-copy", RM),
    form("pack-import", RM),
    button("pack-take-back", RM, "{delivery}"),
    button("starters-remove", RM),
    form("discord", RM, data={"address": "https://discord.com/api/webhooks/1/a"}),
    form("discord", RM, data={"verb": "remove"}),
    form("discord-test", RM),
    page("home-tile", MEMBERS),
    form("looking", MEMBERS, query="news", data={"screen": "1", "read": ""}),
]

CHARACTERS = [
    page("roster", MEMBERS),
    page("sheet", OWNER, "{hero}"),
    page("sheet-history", OWNER, "{hero}"),
    page("sheet-xp", OWNER, "{hero}"),
    form("sheet-name", OWNER, "{hero}", data={"name": "Tam"}),
    form("sheet-notes", OWNER, "{hero}", data={"notes": "Owes a favour."}),
    form("sheet-rm-notes", RM, "{npc}", data={"notes": "Owes a favour."}),
    form("sheet-holders", OWNER, "{hero}", data={"borrower": "{rm_seat}"}),
    button("sheet-retire", OWNER, "{hero}"),
    page("draft-watch", OWNER, "{draft}"),
    button("draft-take-back", OWNER, "{draft}"),
    button("sheet-discard", RM, "{draft}"),
    form("sheet-edit", OWNER, "{hero} gear", data={"name": "A feather"}),
    form("sheet-edit", OWNER, "{hero} gear", query="item=antidote", data={"verb": "remove"}),
    form("sheet-add", OWNER, "{hero} gear", data={"item": "antidote"}),
    form("portrait", OWNER, "{hero}"),
    page("profile", MEMBERS, "{hero}"),
    page("character-export", OWNER, "{hero}"),
    form("character-import", MEMBERS),
    form("give", RM, data={"item": "{item}", "to": "{hero}"}),
    page("catalogue", RM),
    page("catalogue", RM, "gear"),
    form("item-new", RM, "creature"),
    form("item-edit", RM, "gear {item}", variants=({"verb": "remove"},)),
    page("item", RM, "gear {item}"),
    page("item", RM, "creature {creature_item}"),
    page("creature-act", RM, "{creature_item}", query="action=unarmed"),
    form("creature-picture", RM, "{creature_item}"),
    page("stat-block", OWNER, "{hero}"),
    page("act", OWNER, "{hero}", query="action=gear:antidote"),
    page("catalogue-export", RM, "gear"),
    form("catalogue-import", RM, "gear"),
]

PLAY = [
    page("table", MEMBERS),
    page("table", RM, query="as={seat}"),
    page("older", MEMBERS),
    page("older", RM, query="as={seat}"),
    page("updates", MEMBERS),
    page("updates", RM, query="as={seat}"),
    page("updates", OWNER, query="sheet={hero}"),
    button("say", MEMBERS, data={"text": "2d6", "to": "{rm_seat}"}),
    button("say-preview", MEMBERS, data={"text": "2d6", "to": "{rm_seat}"}),
    page("say-voices", RM),
    form("message-edit", frozenset({"ana"}), "{message}", data={"text": "Ill met."}),
    page("message-quote", MEMBERS, "{message}", unknown=200),  # "A message that has gone".
    page("message-link", MEMBERS, "{message} 0"),
    button("withdraw", OWNER, "{message}"),
    form("reveal", OWNER, "{private_roll}"),
    form("undo", RM, "{check}"),
    form("overrule", RM, "{check}", data={"words": "The rope holds."}),
    form("clock", RM, data={"amount": "2"}),
    form("call", RM, data={"who": "{hero}"}, variants=({"then-damage": "1"},)),
    form("harm", RM, data={"who": "{hero}"}),
    form("apply", RM, "{check}", data={"who": "{hero}"}),
    page("hazards", RM),
    form("hazard", RM, "{hazard}"),
    button("hazard-spring", RM, "{hazard}"),
    form("call-answer", OWNER, "{call}"),
    button("call-cancel", RM, "{call}"),
    form("npc-new", RM, data={"name": "Odo", "like": "creature:wolf"}, only_in="talishar"),
    form("companions", RM, data={"who": "{npc}", "player": "{seat}"}),
    button("companion-take-back", RM, "{companion}"),
    page("fights", RM),
    form("fight-new", RM),
    page("fight", RM, "{fight}"),
    form("fight-rename", RM, "{prepared}", data={"name": "The ford"}),
    form("fight-add", RM, "{fight}", data={"others": "{npc}"}),
    button("fight-start", RM, "{prepared}"),
    button("fight-end", RM, "{fight}", data={"blows": "drop", "effects": "end"}),
    button("fight-again", RM, "{fought}"),
    button("fight-discard", RM, "{prepared}"),
    form("combatant", OWNER, "{fight} {hero}", data={"conditions": "prone"}),
    button("combatant-declare", OWNER, "{fight} {hero}", data={"action": "{weapon}"}),
    button("combatant-move", RM, "{fight} {hero}", data={"to": "later"}),
    button("combatant-remove", RM, "{fight} {hero}"),
    button("round-new", RM),
    button("round-creatures", RM),
    button("end-turn", OWNER, "{hero}"),
    button("play-routine", OWNER, "{hero}"),
    form("flee", OWNER, "{hero}"),
    form("effects", RM, data={"who": "{hero}", "effect": "poisoned"}),
    button("effects-usual", RM),
    button("effect-lift", RM, "{hero}", data={"lifted": "blessed"}),
    form("use", OWNER, "{hero}", query="thing=gear:antidote"),
    form("hand-over", OWNER, "{hero}", query="thing=gear:antidote", data={"to": "{foe}"}),
    form("stash", MEMBERS),
    form("stash-take", MEMBERS),
    button("loot", RM, "{loot}"),
    form("shops", RM),
    form("shop", MEMBERS, "{shop}", data={"verb": "buy:gear:rope"}),
    form("shop-edit", RM, "{shop}"),
    button("shop-door", RM, "{shop}", data={"status": "closed"}),
]

BOX = {"x": "10", "y": "10", "width": "90", "height": "90"}
SCENES = [
    page("scenes", MEMBERS),
    form("scene-new", RM, data={"name": "A cellar"}),
    page("scene-choose", RM),
    button("scene-put-away", RM),
    page("scene", MEMBERS, "{scene}"),
    page("scene", RM, "{unshown}"),
    page("updates", MEMBERS, query="page=scene:{scene}"),
    page("updates", RM, query="page=scene:{unshown}"),
    page("updates", RM, query="page=preview:{scene}"),
    page("scene-tile", MEMBERS, "{scene} 0 0 0"),
    page("scene-tile", RM, "{unshown} 0 0 0"),
    page("scene-veil", RM, "{scene} 0 0 0"),
    button("scene-show", RM, "{unshown}"),
    form("scene-edit", RM, "{scene}"),
    button("scene-delete", RM, "{scene}"),
    button("scene-restore", RM, "{scene}"),
    form("scene-destroy", RM, "{scene}"),
    button("scene-reveal", RM, "{scene}", data=BOX),
    button("scene-cover", RM, "{scene}", data={"shape": "brush", "points": "9,9", "radius": "9"}),
    button("scene-draw", RM, "{scene}", data={"points": "1,1 50,50", "colour": "red"}),
    button("scene-erase", RM, "{scene}", data={"lines": "none"}),
    button("scene-undo", RM, "{scene}", data={"stroke": "{stroke}"}),
    button("scene-grid", RM, "{scene}", data={"kind": "rows", "cell": "50", "scale": "5"} | BOX),
    button("scene-ping", MEMBERS, "{scene}", data=BOX),
    button("scene-look", RM, "{scene}", data={"span": "300"} | BOX),
    form("pin-new", RM, "{scene}", data={"leads_to": "page:{page}"}),
    form("token-new", RM, "{unshown}", data={"who": "{hero}"}),
    form("token", RM, "{scene} {token}", data={"borrower": "{seat}"}),
    form("token", RM, "{scene} {token}", data={"verb": "remove"}),
    button("token-move", OWNER, "{scene} {token}", data=BOX),
    button("scene-reset", RM, "{unshown}"),
    button("scene-unreset", RM, "{scene} {stroke}"),
    form("fight-scene", RM, "{prepared}", data={"scene": "{scene}"}),
]

JOURNAL = [
    page("journal", MEMBERS),
    form("page-new", MEMBERS, data={"title": "The inn", "audience": "public"}),
    button("page-preview", MEMBERS, data={"text": "[[The ford]]"}),
    page("page", MEMBERS, "{page}"),
    form("page-edit", OWNER, "{page}", data={"title": "The bridge"}),
    form("page-delete", OWNER, "{page}"),
    button("page-undelete", OWNER, "{page}"),
    button("page-tick", OWNER, "{page}", data={"part": "body", "number": "0", "words": "Cross"}),
    button("duplicate", MEMBERS, "page", data={"keys": "{page}"}),
    button("duplicate", RM, "scene", data={"keys": "{scene}"}),
    button("delete-many", RM, "fight", data={"keys": "{prepared}"}),
    button("hide-many", RM, "scene", data={"keys": "{scene}"}),
    page("page-revisions", MEMBERS, "{page}"),
    page("page-revision", MEMBERS, "{page} {revision}"),
    button("page-restore", OWNER, "{page} {revision}"),
    page("page-links", MEMBERS, query="q=ford"),
    form("journal-import", RM),
    page("journal-export", RM),
    page("clashes", RM),
    *(form("clash", RM, "{clash}", data={"verb": verb}) for verb in ("page", "file", "both")),
    page("journal-deleted", MEMBERS),
    page("journal-table", MEMBERS, query="sort=depth&by=depth&value=1"),
    page("properties", RM),
    form("property-new", RM, data={"name": "Ruler"}),
    form("property-edit", RM, "{property}", data={"name": "Width"}, variants=({"verb": "remove"},)),
    form("page-properties", OWNER, "{page}"),
    form("page-sheet", RM, "{page}", data={"character": "{hero}"}),
    Route("persons-page", "{hero}", get=OWNER, post=RM),
    form("folder-reveal", RM, query="folder=Places"),
    form("folder-hide", RM, query="folder=Places"),
    form("folder-rename", RM, query="folder=Places", data={"path": "Towns"}),
    button("folder-delete", RM, data={"folder": "Places"}),
    form("page-show", OWNER, "{page}"),
    page("page-beside", MEMBERS, "{page}"),
    button("page-pin", RM, "{page}"),
    button("page-dice", MEMBERS, "{page}", data={"dice": "2d6"}),
    button("page-table", MEMBERS, "{page}", data={"part": "body", "mark": "{table_mark}"}),
    button("page-aloud", RM, "{page}", data={"part": "body", "mark": "{passage_mark}"}),
    form("reminders", RM, data={"text": "The debt is due.", "amount": "2"}),
    button("reminder-strike", RM, "{reminder}"),
    form("counter-new", RM, data={"name": "Doom"}),
    form("page-counter-new", RM, "{page}", data={"name": "Doom"}),
    form("counter-edit", RM, "{counter}", data={"name": "Food"}, variants=({"verb": "remove"},)),
    form("counter-move", MEMBERS, "{counter}", data={"to": "1"}),
    form("sheet-counter", OWNER, "{hero}", query="place=counters:luck", data={"to": "1"}),
    form("challenge-new", RM),
    form("challenge-edit", RM, "{challenge}", data={"name": "The chase"}),
    button("challenge-pause", RM, "{challenge}"),
    button("challenge-score", RM, "{challenge}"),
    button("challenge-put-away", RM, "{challenge}"),
    form("saved-roll-edit", OWNER, "{hero}", data={"name": "Bet", "dice": "d6"}),
    form("saved-roll-edit", OWNER, "{hero}", query="roll=guess", data={"verb": "remove"}),
    button("saved-roll", OWNER, "{hero}", data={"key": "guess"}),
    page("search", MEMBERS, query="q=ford"),
    page("handouts", RM),
    page("handout", MEMBERS, "{page}", unknown=200),  # "Put away".
    page("handout-glimpse", MEMBERS, "{page}", unknown=200),
    button("image-new", MEMBERS),
    page("image", OWNER, "{image}"),
    page("pdf", OWNER, "{image}"),
    page("game-calendar", MEMBERS),
    page("game-calendar-pick", MEMBERS),
    form("game-calendar-edit", RM, query="from=invented"),
    page("timeline", MEMBERS),
    page("nights", MEMBERS),
    page("nights-ahead", MEMBERS),
    page("night-tools", RM),
    form("night-plan", RM),
    form("night-add", RM, data={"date": NEXT_YEAR}),
    form("night-poll", RM, data={"time1": NEXT_YEAR}),
    form("night-poll", RM, data={"verb": "remove"}),
    form("night-move", RM, "{planned}", data={"date": NEXT_YEAR}),
    button("night-call-off", RM, "{planned}"),
    button("night-put-back", RM, "{skipped}"),
    button("night-stop", RM, "{planned}"),
    button("night-choose", RM, "{proposed}"),
    button("night-answer", MEMBERS, "{proposed}", data={"answer": "yes", "to": "{starts}"}),
    page("nights-ics", MEMBERS),
    form("calendar", MEMBERS),
    button("night-begin", RM),
    page("night", MEMBERS, "{last_night}"),
    form("night-end", RM, "{night}"),
    form("night-edit", RM, "{last_night}", data={"title": "Rain"}),
    button("night-caught-up", MEMBERS, "{last_night}"),
    page("history", MEMBERS),
    page("history-export", MEMBERS, "csv"),
    page("history-export", MEMBERS, "json"),
    page("entry", MEMBERS, "{check}"),
    page("luck", MEMBERS),
]

DRAFT_BUTTONS = (
    {"concept": "{concept}"},
    {"finish": "", "verb": "finish"},
    {"verb": "roll", "overrule": "roll", "waive": "already-rolled"},
)
OF_GAMES = [
    *(form(f"{game}-create", MEMBERS) for game in GAMES),
    *(form(f"{game}-paper", MEMBERS) for game in GAMES),
    *(form(f"{game}-check", OWNER, "{hero}", variants=(INTENT,)) for game in GAMES),
    *(form(f"{game}-draft", OWNER, "{draft}", variants=DRAFT_BUTTONS) for game in GAMES),
    *(form(f"{game}-attack", OWNER, "{hero}", data={"targets": "{foe}"}) for game in GAMES),
    *(form(f"{game}-wound", RM, "{hero}") for game in GAMES),
    *(form(f"{game}-rest", RM, data={"who": "{hero}"}, variants=(IN_A_FIGHT,)) for game in GAMES),
    form("talishar-xp", RM, data={"who": "{hero}", "track": "physical"}),
    form("talishar-coins", RM, data={"who": "{hero}", "coins": "1"}),
    button("talishar-reroll", RM, "{draft}"),
    form("talishar-power", OWNER, "{hero}"),
    button("talishar-fate", RM, "{hero}", data={"ruling": "dead"}),
    form("talishar-train", OWNER, "{hero}"),
    Route("talishar-course", "{hero}", get=OWNER, post=RM),
    button("talishar-abandon", OWNER, "{hero}"),
    form("talishar-creature", RM),
    form("talislanta-coins", RM, data={"who": "{hero}", "coins": "1"}),
    form("talislanta-xp", RM, data={"who": "{hero}", "reason": "A long road"}),
    form("talislanta-terms", RM, "{intent}"),
    form("talislanta-cast", OWNER, "{hero}", query="spell=dazzle", variants=(UNTRAINED,)),
    form("talislanta-damage", RM, "{hero}"),
    button("talislanta-ruling", RM, "{hero}", data={"ruling": "dead"}),
    form("talislanta-improve", OWNER, "{hero}", query="skill=long blades"),
    form("talislanta-learn", OWNER, "{hero}"),
    form("talislanta-abandon", OWNER, "{hero}", query="skill={study}"),
    form("terrisi-coins", RM, data={"who": "{hero}", "gold": "1"}),
    form("terrisi-xp", RM, data={"who": "{hero}"}),
    form("terrisi-deed", RM, data={"who": "{hero}"}),
    form(
        "terrisi-draft", OWNER, "{draft} attributes", data={"verb": "next"}, variants=DRAFT_BUTTONS
    ),
    button("terrisi-draft-ruling", RM, "{draft}", data={"ruling": "reroll"}),
    form("terrisi-cast", OWNER, "{hero}", query="spell=kindle"),
    form("terrisi-learn", OWNER, "{hero}"),
    form("terrisi-hit", RM, "{hero}"),
    button("terrisi-hit-dice", RM, "{hero}"),
    page("terrisi-body", OWNER, "{hero}", query="location=head"),
    button("terrisi-ruling", RM, "{hero}", data={"ruling": "harmless"}),
    form("terrisi-curse", OWNER, "{hero}", query="item=black ring"),
    form("terrisi-fate-roll", OWNER, "{hero}"),
    button("terrisi-fate-offer", RM, "{hero}"),
    button("terrisi-allow-spells", RM, "{hero}"),
    page("terrisi-buy", OWNER, "{hero}"),
    form("terrisi-pay", OWNER, "{hero}", data={"copper": "1", "payee": "{foe}"}),
    # Asked about a fight with no foes, it starts no process.
    page("fight-forecast", RM, "{prepared}"),
    button("call-cancel", OWNER, "{intent}", only_in="talislanta"),
]


def unlisted_buttons(listed):
    """A command's own button needs no line here, if the world has a key for each parameter."""
    for route in finding.routes():
        if route.command and route.name not in listed:
            names = route.parameters[1:]
            players = OWNER if names else MEMBERS
            path = " ".join(f"{{{name}}}" for name in names).replace("character", "hero")
            yield button(route.name, players if route.command.for_players else RM, path)


ROUTES = [*SITE, *CAMPAIGNS, *CHARACTERS, *PLAY, *SCENES, *JOURNAL, *OF_GAMES]
ROUTES += unlisted_buttons({route.name for route in ROUTES})


def routes_in(game):
    return [route for route in ROUTES if route.game in ("", game)]


def share_of(game):
    """Its own routes, and a third of those that games share. WALK_ALL=1 gives each game all."""
    turn, shared = list(GAMES).index(game), [route for route in ROUTES if not route.game]
    dealt = shared if "WALK_ALL" in os.environ else shared[turn :: len(GAMES)]
    return [route for route in routes_in(game) if route.game or route in dealt]


def served():
    return ((route.name, len(route.parameters)) for route in finding.routes())
