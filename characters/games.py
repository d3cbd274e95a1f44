from characters.game import Game
from characters.talishar.game import GAME as TALISHAR

GAMES: dict[str, Game] = {"talishar": TALISHAR}
