from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from campaigns.access import rm_view
from campaigns.command_views import submit
from campaigns.responses import dialog, go, offer_undo
from campaigns.viewer import Viewer
from common.forms import EditForm, posted
from journal.forms import MarkdownField
from journal.models.written_rules import RULES_LENGTH
from journal.written_rules import WriteHouseRules, as_edited, written_rules


class WrittenRulesForm(EditForm):
    text = MarkdownField("Rules", 14, "Every player can read this. It is Markdown.", RULES_LENGTH)


@rm_view
def edit(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    stored = as_edited(viewer, written_rules(viewer.campaign))
    form = WrittenRulesForm(posted(request), initial={"text": stored})
    if form.is_valid():
        command = WriteHouseRules(form.cleaned_data["text"], form.seen("text"))
        if result := submit(request, viewer, form, command):
            offer_undo(request, result, "Saved.")
            return go(request, reverse("house-rules", args=[viewer.campaign.pk]))
    return dialog(request, viewer, form, "Our own rules", "Save")
