"""A person's page and their sheet, which lead to each other."""

from campaigns.commands import Command, Key
from campaigns.models import Audience
from campaigns.refusals import find
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.models import Character
from journal import access, page_templates, pages, table_cache
from journal.links.targets import Characters
from journal.models import Page
from journal.models.page import TITLE_LENGTH


def character_of(viewer: Viewer, page: Page) -> Character | None:
    """To a player, a page with an NPC whom they do not know is a page with none."""
    if not page.character:
        return None
    return Characters().visible(viewer).filter(key=page.character).defer("data").first()


class ChooseSheet(Command, tag="page.choose_sheet"):
    """Say whose page it is. This does not count as an edit, since players see when those are."""

    key: Key
    character: Key = ""

    def run(self, action: Action) -> Page:
        page = access.visible(action.viewer, self.key)
        if self.character:
            find(Characters().visible(action.viewer), key=self.character)
            pages.update(
                action, action.campaign.pages.filter(character=self.character), character=""
            )
        pages.update(action, Page.objects.filter(pk=page.pk), character=self.character)
        return page


class StartPersonsPage(Command, tag="page.start_persons"):
    """A hidden page for the character, unless they have a page already."""

    character: Key

    def run(self, action: Action) -> Page:
        character = find(Characters().visible(action.viewer), key=self.character)
        if page := table_cache.about(action.viewer, character.key):
            return page
        outline = page_templates.OURS["person"]
        page = Page(author=action.member, audience=Audience.SECRET, character=character.key)
        texts = {"body": outline.body, "secret": outline.secret}
        title = character.name[:TITLE_LENGTH]
        return pages.save(action, page, texts | {"title": title, "kind": outline.kind})
