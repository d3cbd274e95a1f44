"""Signal receivers that keep links, files and reminders in step with the campaign."""

from collections.abc import Collection
from functools import partial
from typing import Any

from django.apps import AppConfig
from django.db import connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models.signals import post_delete, post_migrate, pre_delete, pre_save
from django.dispatch import receiver

from campaigns.log.events import Shown
from campaigns.log.undo import undone
from campaigns.models import Audience, Campaign, Entry
from campaigns.writing import Action
from characters.models import Character, Item
from characters.signals import reminding, renaming, time_passed
from journal import counters, locking, pages, reindexing, reminders
from journal.links import incoming
from journal.links.targets import Characters, Fights, Shops
from journal.models import Image
from play.models import Encounter, Store
from play.signals import refilling, withdrawn
from scenes.models import Scene


@receiver(post_delete, sender=Image)
def delete_file(instance: Image, **kwargs: Any) -> None:
    """Only on commit, since a rollback cannot bring a file back."""
    transaction.on_commit(partial(instance.file.delete, save=False))


@receiver(pre_delete, sender=Campaign)
def spare_an_import(instance: Campaign, **kwargs: Any) -> None:
    locking.insist_free(instance)


@receiver(post_migrate)
def reread(sender: AppConfig, using: str, **kwargs: Any) -> None:
    """Reindex stale pages, but only after the last migration, since it uses today's models."""
    if sender.name == "journal":
        executor = MigrationExecutor(connections[using])
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            reindexing.stale_journals()


@receiver(renaming)
def hold_links(row: Character | Encounter | Store, was: str, **kwargs: Any) -> None:
    """Point links with either name at the row, since the rename may be undone."""
    kind = next(each for each in (Characters, Fights, Shops) if isinstance(row, each.model))
    incoming.settle(row.campaign, was)
    incoming.claim(row.campaign, row.name, f"{kind.slug}:{row.key}")


@receiver(pre_save, sender=Item)
@receiver(pre_save, sender=Scene)
def hold_links_to_row(
    instance: Item | Scene, update_fields: Collection[str] | None, **kwargs: Any
) -> None:
    if instance.pk and "name" in (update_fields or ["name"]):
        stored = type(instance)._base_manager.filter(pk=instance.pk).exclude(name=instance.name)
        if was := stored.values_list("name", flat=True).first():
            incoming.settle(instance.campaign, was)


time_passed.connect(counters.elapse)
time_passed.connect(reminders.mark_due)
refilling.connect(counters.refill)
reminding.connect(reminders.remind_now)
undone.connect(reminders.follow_undo)


@receiver(withdrawn)
def hide_again(action: Action, entry: Entry, **kwargs: Any) -> None:
    """Withdrawing a handout restores the audience that its page had before it was shown."""
    if isinstance(shown := entry.happened, Shown) and shown.was:
        public = action.campaign.pages.filter(audience=Audience.PUBLIC)
        if page := public.filter(key=shown.page).first():
            pages.save(action, page, {"audience": shown.was})
