from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.db import IntegrityError, transaction
from django.http import HttpRequest

from accounts import attempts, names
from accounts.models import NAME_TAKEN, User
from accounts.signals import Vacancy
from rules.refusal import Refusal


class NameField(forms.CharField):
    def __init__(self, *, autofocus: bool = False, **kwargs: Any) -> None:
        attrs = {"autocomplete": "username", "spellcheck": "false", "autofocus": autofocus}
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


class SignInForm(AuthenticationForm):
    username = NameField(autofocus=True)

    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "That name and password do not match."
    }

    def clean(self) -> dict[str, Any]:
        if self.request and attempts.too_many_names(self.request):
            raise forms.ValidationError("Too many failed attempts. Try again in 15 minutes.")
        return super().clean()


class SignUpForm(forms.Form):
    username = NameField(
        autofocus=True,
        validators=[names.validate],
        help_text="What the others will see, and how you sign in.",
    )
    password = NewPasswordField()

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        if User.objects.named(name).exists():
            raise forms.ValidationError(NAME_TAKEN)
        return name

    def clean(self) -> None:
        # Hash here, because hashing is slow and `save` is called inside a transaction.
        if not self.errors:
            self.hashed = make_password(self.cleaned_data["password"])

    def save(self, *, is_host: bool = False) -> User:
        """Raises Refusal if someone else has taken the name since the form was checked."""
        name, password = self.cleaned_data["username"], self.cleaned_data["password"]
        try:
            with transaction.atomic():
                return User.objects.create(username=name, password=self.hashed, is_host=is_host)
        except IntegrityError as error:
            # Hashing is slow enough for both halves of a double tap to pass the check.
            user = User.objects.named(name).get()
            if user.check_password(password) and user.is_host == is_host:
                return user
            raise Refusal(NAME_TAKEN) from error


class RenameForm(forms.Form):
    username = NameField(validators=[names.validate])

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data, initial={"username": user.username})
        self.user = user

    def save(self) -> bool:
        """False, with the error on the form, if the name is taken."""
        self.user.username = self.cleaned_data["username"]
        try:
            with transaction.atomic():
                self.user.save(update_fields=["username"])
        except IntegrityError:
            self.user.username = self.initial["username"]
            self.add_error("username", NAME_TAKEN)
        return not self.errors


class ConfirmForm(forms.Form):
    """Asks for the password again, since a signed-in phone may be lying on the table."""

    current_password = forms.CharField(
        strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, request: HttpRequest, data: Any = None) -> None:
        super().__init__(data)
        self.request = request

    def clean_current_password(self) -> None:
        name, password = self.request.user.get_username(), self.cleaned_data["current_password"]
        if not authenticate(self.request, username=name, password=password):
            raise forms.ValidationError("That is not your password.")


class DeletionForm(ConfirmForm):
    def __init__(self, request: HttpRequest, vacancies: list[Vacancy], data: Any = None) -> None:
        super().__init__(request, data)
        self.vacancies = {f"heir-{vacancy.id}": vacancy for vacancy in vacancies}
        for name, vacancy in self.vacancies.items():
            people = {str(user.pk): user for user in vacancy.candidates}
            self.fields[name] = forms.TypedChoiceField(
                label=vacancy.title,
                choices={"": "Choose…"} | {pk: user.username for pk, user in people.items()},
                coerce=people.__getitem__,
                help_text="They will read all of its secrets.",
            )
        self.order_fields(self.vacancies)

    @property
    def heirs(self) -> dict[int, User]:
        return {vacancy.id: self.cleaned_data[name] for name, vacancy in self.vacancies.items()}


class ChangePasswordForm(ConfirmForm):
    password = NewPasswordField("New password")


class ResetPasswordForm(forms.Form):
    password = NewPasswordField("New password")
