"""For apps above this one. Each is sent inside the action, with `action`."""

from django.dispatch import Signal

# With the `lineup`, in which receivers hide any who are hidden now.
fight_starting = Signal()
# With the `lineup`, and the `keys` of those who come or go, who are in it.
reinforced = Signal()
leaving_the_fight = Signal()
# With the `lineup`, and the `keys` of all who are in it.
fight_pausing = Signal()
# With the `lineup`, and the `keys` of those about to join. Receivers give any who are hidden now.
joining = Signal()
# With the `lineup`, and the `keys` of those who have just been hidden, or else brought into view.
hiding = Signal()
# With the `entry` that has just been withdrawn.
withdrawn = Signal()
