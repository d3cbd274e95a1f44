"""Finds one address for every kind of page, by following links through the sample campaigns."""

import html
import re
from collections import deque
from urllib.parse import urljoin, urlsplit

from django.urls import resolve

LINK = re.compile(r'<a [^>]*?href="([/?][^"#]*)')
# These are drawn differently in each game.
BY_GAME = {"table", "sheet", "call", "house-rules", "profile"}


def tour(client, start, games):
    """Each page that `client` can reach from `start`, by name. `games` is by campaign id."""
    found, seen, queue = {}, set(), deque(start)
    while queue:
        url = queue.popleft()
        match = resolve(urlsplit(url).path)
        game = games.get(match.kwargs.get("campaign_id"), match.kwargs.get("game", ""))
        # A second and third page of one kind may hold links that the first lacks.
        visits = sum(name == (match.url_name, game) for name, _ in seen)
        if ((match.url_name, game), url) in seen or visits >= (
            4 if match.url_name == "sheet" else 1
        ):
            continue
        seen.add(((match.url_name, game), url))
        response = client.get(url)
        if response.status_code == 302:
            seen.remove(((match.url_name, game), url))
            queue.appendleft(response.url)
        elif response.status_code == 200 and response["Content-Type"].startswith("text/html"):
            own = match.url_name in BY_GAME or match.url_name == "reference"
            found.setdefault(f"{game}-{match.url_name}" if own else match.url_name, url)
            links = LINK.findall(response.content.decode())
            queue += [urljoin(url, html.unescape(link)) for link in links]
        else:
            assert response.status_code in (200, 422), f"{url} answered {response.status_code}"
    return found
