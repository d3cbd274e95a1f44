from characters.game import Game
from characters.talishar.game import GAME as TALISHAR
from characters.talislanta.game import GAME as TALISLANTA
from characters.terrisi.game import GAME as TERRISI

GAMES: dict[str, Game] = {"talishar": TALISHAR, "talislanta": TALISLANTA, "terrisi": TERRISI}
