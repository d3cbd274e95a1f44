from typing import Any

from django import forms
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe
from msgspec import convert

from campaigns.access import heavy_view, rm_view, takes_files
from campaigns.command_views import submit
from campaigns.game import CatalogueList
from campaigns.responses import done, page
from campaigns.viewer import Viewer
from characters import catalogue
from characters.spreadsheets import reading, writing
from characters.spreadsheets.columns import Columns
from characters.spreadsheets.plan import ImportSpreadsheet, RowsPlan
from common.downloads import attachment
from common.forms import Form, posted
from common.heavy import jobs, queues
from rules.refusal import Refusal

MOST_SHOWN = 200


class RowsField(forms.TypedMultipleChoiceField):
    """Cleans to the numbers of the rows that were ticked."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(coerce=int, **kwargs)

    def valid_value(self, value: str) -> bool:
        return value.isdecimal()


class UploadForm(Form):
    """After validation, `plan` is what the file would do."""

    file = forms.FileField(
        label="Spreadsheet",
        required=False,
        help_text="CSV or Excel (.xlsx).",
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx", "required": True}),
    )
    # The parsed file, signed, so that confirming needs no second upload and nothing is stored.
    previewed = forms.CharField(required=False)
    kept = RowsField(required=False)
    plan: RowsPlan | None = None

    def __init__(self, viewer: Viewer, kind: CatalogueList, request: HttpRequest) -> None:
        super().__init__(posted(request), request.FILES or None)
        self.viewer, self.kind = viewer, kind

    def clean(self) -> None:
        if not self.errors:
            try:
                self.grid = self._grid()
                self.plan = RowsPlan(self.viewer, self.kind, self.grid, self.cleaned_data["kept"])
            except Refusal as refusal:
                self.add_error("file", str(refusal))

    def token(self) -> str:
        return signing.dumps(self.grid, salt=__name__, compress=True)

    def _grid(self) -> reading.Grid:
        if file := self.cleaned_data["file"]:
            content = file.read(reading.LARGEST + 1)
            return jobs.run_with_django(queues.FILES, reading.read, content, self.kind)
        try:
            previewed = signing.loads(self.cleaned_data["previewed"], salt=__name__)
        except signing.BadSignature:
            raise Refusal("Choose a file.") from None
        return convert(previewed, reading.Grid)


@rm_view
@require_safe
def export(request: HttpRequest, viewer: Viewer, kind: str) -> HttpResponse:
    shown = catalogue.list_of(viewer.campaign, kind)
    columns = Columns(shown)
    rows: list[list[object]] = [list(columns.headings.values())]
    for item in viewer.campaign.items.filter(kind=kind):
        record = catalogue.record_of(viewer.campaign.game, item)
        rows.append(columns.cells(columns.values_of(record, secret=item.secret)))
    return HttpResponse(
        writing.BYTE_ORDER_MARK + writing.csv_text(rows),
        writing.CONTENT_TYPE,
        headers=attachment(f"{viewer.campaign.name} {shown.plural}", "csv"),
    )


def _preview(request: HttpRequest, viewer: Viewer, kind: str) -> dict[str, UploadForm]:
    viewer.insist_rm()
    form = UploadForm(viewer, catalogue.list_of(viewer.campaign, kind), request)
    form.is_valid()
    return {"form": form}


@takes_files(reading.LARGEST)
@heavy_view(_preview)
@rm_view
def upload(request: HttpRequest, viewer: Viewer, kind: str, form: UploadForm) -> HttpResponse:
    """A file gets a preview. Sending that preview back imports it."""
    shown, plan = form.kind, form.plan
    if plan and plan.changes and not (plan.problems or request.FILES):
        back = reverse("catalogue", args=[viewer.campaign.pk, kind])
        command = ImportSpreadsheet(kind, form.grid, form.cleaned_data["kept"])
        if submit(request, viewer, form, command):
            return done(request, viewer, f"{shown.plural} imported: {plan.summary}.", back)
    return page(
        request,
        viewer,
        "spreadsheets/upload.html",
        form=form,
        kind=shown,
        headings=Columns(shown).headings.values(),
        plan=plan,
        most=MOST_SHOWN,
    )
