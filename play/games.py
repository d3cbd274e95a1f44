from play.game import Game
from play.talishar.game import GAME as TALISHAR

GAMES: dict[str, Game] = {"talishar": TALISHAR}
