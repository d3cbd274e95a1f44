from django.db.models import Q

PLANNED = Q(began=None, void=False, standing="set")
RUNNING = Q(began__isnull=False, ended=None)
