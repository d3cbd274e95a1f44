"""From the plain values that a command carries to a record."""

from collections.abc import Collection, Mapping
from typing import Any

import msgspec
from django.utils.datastructures import MultiValueDict
from msgspec import structs

from campaigns.refusals import FieldRefusal
from characters.editor import abilities, values  # noqa: F401 (It registers its forms.)
from characters.editor.forms import PartForm, Sitting
from characters.editor.scope import Scope
from characters.editor.values import Data
from rules.refusal import Refusal


def revised(scope: Scope, record_type: Any, typed: Mapping[str, Any]) -> Any:
    """The stored record, or a new one, with values that are checked as if they had been posted.

    So a command's sender cannot set an internal field, or refer to what they may not see.
    """
    if closed := typed.keys() & {*scope.closed}:
        referee = scope.viewer.campaign.system.referee
        raise FieldRefusal(min(closed), f"The {referee} edits how that works.")
    data: Data = MultiValueDict()
    values.write(data, "", record_type, values.overlaid(values.plain(scope.stored), dict(typed)))
    form = form_for(record_type, Sitting(scope, data))
    if not form.is_valid() or form.record is None:
        raise FieldRefusal(*next(form.mistakes()))
    # A routine also changes when an ability that it names is removed.
    changed = {name: getattr(form.record, name) for name in {*typed, "routine"} & {*form.slots}}
    try:
        record = structs.replace(scope.stored, **changed) if scope.stored else form.record
        return msgspec.convert(msgspec.to_builtins(record), record_type)
    except (ValueError, msgspec.ValidationError) as error:
        raise Refusal(str(error), "invalid") from None


def form_for(record_type: Any, sitting: Sitting, exclude: Collection[str] = ()) -> PartForm:
    """The outermost form. What it does not ask for is taken from the stored record."""
    closed = {*exclude, *sitting.scope.closed}
    form = PartForm.class_for(record_type)(record_type, sitting, exclude=closed)
    if (stored := sitting.scope.stored) is not None:
        form.given = structs.asdict(stored)
    return form
