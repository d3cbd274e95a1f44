"""Every page, dialog and command, timed in a campaign's sixth month and at ten times the size.

`finding` lists what there is, `attempts` has the ways to ask for each, and `search` keeps the first
that works. `meter` and `waits` then time those, and `report` ranks them.
"""
