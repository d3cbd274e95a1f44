"""The heaviest things that one campaign's people can do. Each method returns its failures."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pyvips
from django.contrib.auth.hashers import make_password
from django.core.files.base import ContentFile
from django.urls import reverse

from accounts.models import User
from campaigns.models import Audience, Member, new_key
from characters.models import Item
from journal import indexing
from journal.models import Link, Page
from talishar_site.benchmark.browser import Browser, multipart

PASSWORD = "a benchmark's own"
PROSE = "The **salt road** runs north past [[Page {}]], where *nobody* stops for long.\n\n"
COSTLY_TEXTS = (
    f"[a]: https://example.org/{'x' * 20_000}\n\n" + "[a] " * 4_900,
    ("|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "|\n" * 250 + "\n") * 5,
    "![" * 20_000,
)
CATALOGUES = 10

Faults = list[str]


class Noise:
    """Everything is made ready beforehand, so that making it is not what disturbs the table."""

    def __init__(self, rm: Browser, *, pages: int, crowd: int, side: int) -> None:
        self.rm, self.crowd = rm, crowd
        self.map = multipart(picture=ContentFile(_picture(side, side).pngsave_buffer(), "map.png"))
        self.photo = multipart(picture=ContentFile(_photo(side // 2, side * 3 // 8), "a.jpg"))
        self.page = write_journal(rm.table.campaign_id, pages)
        self.renaming = renaming_form(rm, self.page, "Renamed")
        _multiply_catalogue(rm.table.campaign_id)
        hashed = make_password(PASSWORD)
        users = (User(username=new_key(), password=hashed) for _ in range(crowd))
        self.names = [user.username for user in User.objects.bulk_create(users)]

    def pictures(self) -> Faults:
        url, forms = self.rm.url("image-new"), [self.map] * 5 + [self.photo] * 12
        return _at_once(partial(self._expect, 200, url, form) for form in forms)

    def reading(self) -> Faults:
        return _at_once([partial(self._expect, 200, self.rm.url("page", self.page))] * self.crowd)

    def signing_in(self) -> Faults:
        # With no session, or signing in would end the RM's.
        cookie = f"csrftoken={self.rm.headers['X-CSRFToken']}"
        forms = (multipart(username=name, password=PASSWORD) for name in self.names)
        sign_in = partial(self._expect, 302, reverse("login"), Cookie=cookie)
        return _at_once(partial(sign_in, form) for form in forms)

    def markdown(self) -> Faults:
        faults = []
        for text in COSTLY_TEXTS:
            forms = {"page-preview": multipart(text=text), "page-new": page_form("Costly", text)}
            for route, form in forms.items():
                faults += self._expect(422, self.rm.url(route), form, saying=b"steps to lay out")
        return faults + self._expect(302, self.rm.url("page-edit", self.page), self.renaming)

    def long_lists(self) -> Faults:
        url, hero = self.rm.url, self.rm.table.seats[1].character
        urls = (url("talishar-paper"), url("give"), url("talishar-check", hero))
        return [fault for each in urls for fault in self._expect(200, each)]

    def archives(self) -> Faults:
        exported = self.rm.ask(self.rm.url("campaign-export"))
        form = multipart(file=ContentFile(exported.body, "campaign.zip"))
        return self._expect(302, reverse("campaign-import"), form)

    def everything(self) -> Faults:
        light = (self.reading, self.markdown, self.long_lists)
        return _at_once([self.pictures, self.signing_in, self.archives, *light])

    def slowest_text(self) -> float:
        """Seconds until a costly text that the server has not seen is refused."""
        url, forms = self.rm.url("page-preview"), (multipart(text=f"{t} !") for t in COSTLY_TEXTS)
        return max(self.rm.ask(url, form).seconds for form in forms)

    def _expect(
        self, status: int, url: str, form: bytes | None = None, saying: bytes = b"", **headers: str
    ) -> Faults:
        """Work that was turned away for some other reason would disturb nobody."""
        answer = self.rm.ask(url, form, **headers)
        is_right = answer.status == status and saying in answer.body
        return [] if is_right else [f"{url} answered {answer.status}"]


def page_form(title: str, body: str) -> bytes:
    return multipart(title=title, body=body, kind="note", state="open", audience="public")


def renaming_form(rm: Browser, key: str, title: str) -> bytes:
    """As the page's editor sends it, with what it showed beside each field."""
    page = Page.objects.filter(campaign=rm.table.campaign_id, key=key)
    shown = page.values("title", "folder", "kind", "state", "body", "audience").get()
    seen = {f"initial-{name}": value for name, value in shown.items()}
    return multipart(**shown | seen | {"title": title, "body": "Moved."})


def _at_once(calls: Iterable[Callable[[], Faults]]) -> Faults:
    with ThreadPoolExecutor(100) as threads:
        begun = [threads.submit(call) for call in calls]
        return [fault for call in begun for fault in call.result()]


def _picture(width: int, height: int) -> pyvips.Image:
    across, down = pyvips.Image.xyz(width, height).bandsplit()
    colours = (across / 32).bandjoin([down / 32, (across + down) % 256]).cast("uchar")
    return colours.copy(interpretation="srgb")


def _photo(width: int, height: int) -> bytes:
    """As a phone saves it: on its side, and with a wide gamut."""
    picture = _picture(width, height).copy()
    picture.set_type(pyvips.GValue.gint_type, "orientation", 6)
    return bytes(picture.jpegsave_buffer(profile="p3"))


def _multiply_catalogue(campaign_id: int) -> None:
    Item.objects.bulk_create(
        Item(campaign_id=campaign_id, kind=item.kind, name=data["name"], data=data)
        for item in Item.objects.filter(campaign_id=campaign_id)
        for copy in range(1, CATALOGUES)
        for data in [item.data | {"name": f"{item.name} (copy {copy})", "key": ""}]
    )


def write_journal(campaign_id: int, count: int) -> str:
    """Gives the key of the page that all the others link to."""
    rm = Member.objects.get(campaign_id=campaign_id, is_rm=True)
    shared = {"campaign_id": campaign_id, "author": rm, "audience": Audience.PUBLIC}
    pages = [
        Page(title=f"Page {n}", body="".join(map(PROSE.format, _linked(n))), **shared)
        for n in range(count)
    ]
    for page in pages:
        indexing.derive(page)
    Page.objects.bulk_create(pages, 200)
    Link.objects.bulk_create(
        Link(
            campaign_id=campaign_id,
            source=page.key,
            part=Link.Part.BODY,
            name=name,
            leaf=name,
            target=f"page:{pages[to].key}",
            writer=rm.key,
        )
        for n, page in enumerate(pages)
        for to in _linked(n)
        for name in [f"page {to}"]
    )
    return pages[0].key


def _linked(page: int) -> set[int]:
    """The first page, and the ten before this one."""
    return {0, *range(max(0, page - 10), page)}
