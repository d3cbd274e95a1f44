from django.dispatch import Signal

# With `row`, a character or a fight that has its new name but is not saved yet, and `was`, its old.
renaming = Signal()
# With `action`, whose clock has just moved, and the `outcome` that it is about to log.
time_passed = Signal()
# With `action`, `character` and the `outcome` that is about to be logged, which it may add to.
retiring = Signal()
