from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password

from accounts import names
from accounts.models import NAME_TAKEN, User


class NameField(forms.CharField):
    def __init__(self, **kwargs: Any) -> None:
        attrs = {"autocomplete": "username", "autocorrect": "off", "spellcheck": "false"}
        super().__init__(
            label="Name", max_length=names.LONGEST, widget=forms.TextInput(attrs), **kwargs
        )

    def to_python(self, value: Any) -> str:
        return names.tidy(value or "")


class NewPasswordField(forms.CharField):
    def __init__(self, label: str = "Password") -> None:
        super().__init__(
            label=label,
            strip=False,
            help_text="At least 8 characters.",
            validators=[validate_password],
            widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
        )


class SignUpForm(forms.Form):
    username = NameField(
        validators=[names.validate], help_text="What the others will see, and how you sign in."
    )
    password = NewPasswordField()

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if User.objects.named(name).exists():
            raise forms.ValidationError(NAME_TAKEN)
        return name

    def save(self, *, is_host: bool = False) -> User:
        data = self.cleaned_data
        return User.objects.create_user(data["username"], data["password"], is_host=is_host)
