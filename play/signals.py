"""Signals for apps that depend on this one. Each is sent with `action`, in its transaction."""

from django.dispatch import Signal

# Sent with `lineup`. Receivers may hide combatants in it.
fight_starting = Signal()
# Sent with the `source`, its `copy`, and the `cast` that stands for each combatant's key there.
fight_copied = Signal()
# Sent with `lineup`, and the `keys` of the combatants who have joined or are about to leave.
reinforced = Signal()
leaving_the_fight = Signal()
# Sent with `lineup`, and the `keys` of all its combatants.
fight_pausing = Signal()
# Sent with `lineup`, and the `keys` about to join. Receivers return the keys that should be hidden.
joining = Signal()
# Sent with `lineup`, and the `keys` of the combatants who have just been hidden or shown.
hiding = Signal()
# Sent with the `character` who is about to be logged as a new companion.
befriending = Signal()
# Sent with the `entry` that has just been withdrawn.
withdrawn = Signal()
# Sent with `when`, "rest" or "fight", and the `outcome` that is about to be logged for it.
refilling = Signal()
