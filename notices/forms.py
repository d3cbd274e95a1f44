from contextlib import suppress
from typing import Any

from cryptography.hazmat.primitives.asymmetric import ec
from django import forms
from django.utils.http import urlsafe_base64_decode

from common.forms import Form
from notices.http_client import PUSH_HOSTS, is_at
from notices.models import Reason, Topic, Webhook

AUTH_BYTES = 16
USUAL_TOPICS = [Topic.NIGHTS, Topic.POLLS, Topic.RECAPS, Topic.TURNS]


def _ticks(label: str, choices: Any) -> forms.MultipleChoiceField:
    widget = forms.CheckboxSelectMultiple({"class": "ticks"})
    return forms.MultipleChoiceField(label=label, choices=choices, required=False, widget=widget)


class SubscriptionForm(Form):
    """The fields of a browser's PushSubscription. Validation decodes its keys."""

    endpoint = forms.CharField(max_length=2000)
    p256dh = forms.CharField(max_length=100)
    auth = forms.CharField(max_length=100)

    def clean_endpoint(self) -> str:
        if not is_at(PUSH_HOSTS, address := str(self.cleaned_data["endpoint"])):
            raise forms.ValidationError(
                "This browser’s push service is not one that Talishar sends to. "
                "Try Chrome, Edge, Firefox or Safari."
            )
        return address

    def clean(self) -> None:
        if self.errors:
            return
        with suppress(ValueError):
            self.public_key = urlsafe_base64_decode(self.cleaned_data["p256dh"])
            self.secret = urlsafe_base64_decode(self.cleaned_data["auth"])
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), self.public_key)
            if len(self.secret) == AUTH_BYTES:
                return
        raise forms.ValidationError("The browser’s keys are damaged.")


class DeviceForm(Form):
    reasons = _ticks("Tell me of", Reason)


class WebhookForm(Form):
    address = forms.CharField(
        label="The webhook’s address",
        max_length=300,
        # So that it is neither sent back in the page nor kept among the browser's drafts.
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="In Discord: Edit Channel, Integrations, Webhooks, Copy Webhook URL.",
    )
    topics = _ticks("Post", Topic)

    def __init__(self, data: Any, webhook: Webhook | None) -> None:
        super().__init__(data, initial={"topics": webhook.topics if webhook else USUAL_TOPICS})
        if webhook and not webhook.is_stopped:
            address = self.fields["address"]
            address.label, address.required = "A new webhook’s address", False
            self.folded, self.fold_label = ("address",), "Change the channel"
