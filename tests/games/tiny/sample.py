from samples.stage import AddCharacter
from tests.games.tiny.rules import Ask, Sheet


def play(stage):
    for player, name in zip(stage.players, ("Ash", "Birch", "Cedar", "Elm"), strict=True):
        stage.send(player, AddCharacter(name, Sheet()))
    stage.call(Ask())
    stage.begin("Rats", {"Rat": 2})
    stage.fight(lambda character: None, steps=3, until=stage.players[0])
