"""One model for whatever can be used: a weapon, a spell, a potion, a monster's bite or a trap.

`model` and `results` say what an ability is. A game makes its own roll, and says how that went
for each target in a `Landing`. From those, `plan` works out what happens, without touching a
sheet. `settling` then does it, or redoes it after a ruling, and `odds` weighs every way that it
could go.
"""
