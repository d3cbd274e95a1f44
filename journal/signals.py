from django.dispatch import Signal

# Sent with `campaign` and `pages` just before expired pages are purged from the bin.
purging = Signal()
