"""For apps above this one. Each is sent inside the action, with `action`."""

from django.dispatch import Signal

# With the `lineup`.
fight_starting = Signal()
# With the `lineup`, and the `keys` of those who come or go, who are in it.
reinforced = Signal()
leaving_the_fight = Signal()
# With the `entry` that has just been withdrawn.
withdrawn = Signal()
