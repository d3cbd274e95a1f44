from django.dispatch import Signal

# Sent with `row`, a renamed character or fight that is not saved yet, and its old name, `was`.
renaming = Signal()
# Sent with `action`, an edited `character`, the `outcome` and the `log` arguments of its entry.
# If more must be logged with the edit, a receiver logs both and returns the entry.
editing = Signal()
# Sent with `action` once items are saved, and with the catalogue's shelves as they were `before`.
catalogue_changed = Signal()
# Sent after the clock moves, with `action` and the `outcome` that is about to be logged.
time_passed = Signal()
# Sent with `action`, `character` and the `outcome` to be logged, which receivers may add to.
retiring = Signal()
# Sent with `action`, and the `characters` who are about to be logged as deleted.
deleting = Signal()
# Sent with the `revision` of a catalogue item. Receivers add their rows to the list `changed`.
revised = Signal()
# Sent with `action`, and the `text` of a reminder that a counter raises in the next entry.
reminding = Signal()
