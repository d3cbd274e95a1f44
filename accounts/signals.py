from django.dispatch import Signal

# Some or all of a user's sessions have ended. Sent with `user_id`, after the change is committed.
access_ended = Signal()

# Sent with `user`, in the transaction that deletes it. A receiver may raise Refusal to stop it.
account_deleting = Signal()
