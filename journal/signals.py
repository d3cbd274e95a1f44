from django.dispatch import Signal

# With `campaign` and `pages`, which have had their time in the bin and are about to go for good.
purging = Signal()
