"""How files name rows: by their keys, which are random and survive an import."""

from typing import Annotated

from msgspec import Meta

from campaigns.models.tracked import KEY_LENGTH

Key = Annotated[str, Meta(pattern=rf"^[a-z0-9]{{{KEY_LENGTH}}}\Z")]
KeyIfAny = Annotated[str, Meta(pattern=rf"^([a-z0-9]{{{KEY_LENGTH}}})?\Z")]
TargetId = Annotated[str, Meta(max_length=40)]
