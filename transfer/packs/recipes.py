"""Remembering what a pack is made of."""

from typing import Annotated

from msgspec import Meta, structs

from campaigns.commands import Command, Key
from campaigns.refusals import find
from campaigns.writing import Action
from rules.refusal import Refusal
from transfer.packs.models import Recipe
from transfer.packs.pieces import About

MOST = 100
Chosen = Annotated[list[Annotated[str, Meta(max_length=40)]], Meta(max_length=20_000)]


class SaveRecipe(Command, tag="pack.save"):
    """It takes the place of any that has its title."""

    about: About
    chosen: Chosen
    linked: bool = False
    key: Key = ""

    while_archived = True

    def run(self, action: Action) -> Recipe:
        recipes = Recipe.objects.filter(campaign=action.campaign)
        recipe = find(recipes, key=self.key) if self.key else None
        recipe = recipe or recipes.filter(title=self.about.title).first()
        if recipe is None and recipes.count() >= MOST:
            raise Refusal(f"A campaign remembers {MOST} packs at most. Forget one first.")
        recipe = recipe or Recipe(campaign=action.campaign)
        for name, value in structs.asdict(self.about).items():
            setattr(recipe, name, value)
        recipe.chosen, recipe.linked = self.chosen, self.linked
        recipe.save()
        return recipe


class ForgetRecipe(Command, tag="pack.forget"):
    key: Key

    def run(self, action: Action) -> None:
        find(Recipe.objects.filter(campaign=action.campaign), key=self.key).delete()
