from play.game import Game
from play.talishar.game import GAME as TALISHAR
from play.talislanta.game import GAME as TALISLANTA
from play.terrisi.game import GAME as TERRISI

GAMES: dict[str, Game] = {"talishar": TALISHAR, "talislanta": TALISLANTA, "terrisi": TERRISI}
