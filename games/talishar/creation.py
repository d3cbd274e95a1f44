"""The RM's command to roll a draft's attributes again."""

from campaigns.writing import Action
from characters import lifecycle
from characters.creation import DraftCommand, refit
from rules.talishar import creation


class GrantReroll(DraftCommand, tag="talishar.reroll"):
    for_players = False

    def run(self, action: Action) -> None:
        draft = self.draft(action)
        outcome = creation.roll_up(action.context, draft.actor())
        outcome.title = f"{draft.name} is granted a re-roll"
        lifecycle.log_rolls(action, draft, outcome)
        refit(action.viewer, draft)
