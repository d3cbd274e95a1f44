"""Triggers that give a campaign a new revision at every write, however the write is made.

A revision is the time in microseconds at which the statement began, so a statement can announce
its own. A counter would repeat after a rollback or a restore, and a cache might still hold other
rows under that number.
"""

from typing import Any

from django.apps import apps
from django.db import connections, models

from campaigns.models import Campaign, Member, Tracked

# The SQLSTATE of the notice by which the writer's own connection learns of a new revision.
REVISED = "TL001"
CAMPAIGN = f"""
CREATE OR REPLACE FUNCTION revision_now() RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT (extract(epoch FROM statement_timestamp()) * 1000000)::bigint
$$;

CREATE OR REPLACE FUNCTION revise() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    NEW.revision := revision_now();
    IF pg_trigger_depth() = 1 THEN
        NEW.revisions := coalesce(OLD.revisions, '{{}}');
    END IF;
    RAISE INFO 'Campaign % has a new revision', NEW.id USING ERRCODE = '{REVISED}';
    RETURN NEW;
END $$;

CREATE OR REPLACE TRIGGER revise BEFORE INSERT OR UPDATE ON campaigns_campaign
FOR EACH ROW EXECUTE FUNCTION revise();
"""
FUNCTION = """
CREATE OR REPLACE FUNCTION revise_{table}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    UPDATE campaigns_campaign
    SET revisions = revisions || jsonb_build_object(TG_TABLE_NAME, revision_now())
    WHERE id = ANY(ARRAY(SELECT DISTINCT campaign_id FROM changed {join})){unless};
    RETURN NULL;
END $$;
"""
TRIGGER = """
CREATE OR REPLACE TRIGGER revise_on_{event} AFTER {event} ON {table}
REFERENCING {rows} TABLE AS changed EXECUTE FUNCTION revise_{table}();
"""
EVENTS = {"insert": "NEW", "update": "NEW", "delete": "OLD"}
# Only these have an exact revision of their own. For the rest, one update of the campaign will do.
OWN_REVISION = ["characters_item"]

_joins: dict[type[models.Model], str] = {Member: ""}


def watch(model: type[models.Model], through: str = "") -> None:
    """For a model that is not `Tracked`. If it has no campaign, its parent `through` does."""
    _joins[model] = ""
    if through:
        parent: Any = model._meta.get_field(through)
        _joins[model] = f"JOIN {parent.related_model._meta.db_table} p ON p.id = {parent.column}"


def is_watched(model: type[models.Model]) -> bool:
    return issubclass(model, Tracked) or model in _joins


def install(using: str, **kwargs: Any) -> None:
    """Runs after `migrate`, so that a new `Tracked` model gets its triggers automatically.

    A site migrates only when it is behind, so release any change to the SQL with a migration.
    """
    connection = connections[using]
    tables = connection.introspection.table_names()
    if Campaign._meta.db_table not in tables:
        return
    watched = {m._meta.db_table: _joins.get(m, "") for m in filter(is_watched, apps.get_models())}
    with connection.cursor() as cursor:
        columns = connection.introspection.get_table_description(cursor, Campaign._meta.db_table)
        if not any(column.name == "revision" for column in columns):
            functions = ", ".join(f"revise_{table}" for table in watched)
            cursor.execute(f"DROP FUNCTION IF EXISTS revise, {functions} CASCADE")
            return
        cursor.execute(CAMPAIGN)
        for table in sorted(watched.keys() & set(tables)):
            triggers = (TRIGGER.format(table=table, event=e, rows=r) for e, r in EVENTS.items())
            unless = "" if table in OWN_REVISION else " AND revision <> revision_now()"
            cursor.execute(
                FUNCTION.format(table=table, join=watched[table], unless=unless) + "".join(triggers)
            )
