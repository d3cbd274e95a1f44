"""Triggers that raise a campaign's revision at every write, however the write is made.

A revision is the time in microseconds. A counter would repeat a number after a rollback or a
restore, and a cache might still hold other rows under that number.
"""

from typing import Any

from django.apps import apps
from django.db import connections, models

from campaigns.models import Campaign, Member, Tracked

# The SQLSTATE of the notice by which the writer's own connection learns of a new revision.
REVISED = "TL001"
FUNCTIONS = f"""
CREATE OR REPLACE FUNCTION revision_after(last bigint) RETURNS bigint LANGUAGE sql AS $$
    SELECT greatest(last + 1, extract(epoch FROM clock_timestamp()) * 1000000)::bigint
$$;

CREATE OR REPLACE FUNCTION revise() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    NEW.revision := revision_after(OLD.revision);
    IF pg_trigger_depth() = 1 THEN
        NEW.revisions := coalesce(OLD.revisions, '{{}}');
    END IF;
    RAISE INFO 'Campaign % has a new revision', NEW.id USING ERRCODE = '{REVISED}';
    RETURN NEW;
END $$;

CREATE OR REPLACE FUNCTION revise_campaigns() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    UPDATE campaigns_campaign
    SET revisions = revisions || jsonb_build_object(TG_TABLE_NAME, revision_after(revision))
    WHERE id = ANY(ARRAY(SELECT DISTINCT campaign_id FROM changed));
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER revise BEFORE INSERT OR UPDATE ON campaigns_campaign
FOR EACH ROW EXECUTE FUNCTION revise();
"""
TRIGGER = """
CREATE OR REPLACE TRIGGER revise_on_{event} AFTER {event} ON {table}
REFERENCING {rows} TABLE AS changed EXECUTE FUNCTION revise_campaigns();
"""
EVENTS = {"insert": "NEW", "update": "NEW", "delete": "OLD"}


def is_watched(model: type[models.Model]) -> bool:
    return issubclass(model, Member | Tracked)


def install(using: str, **kwargs: Any) -> None:
    """Runs after `migrate`, so that a new `Tracked` model gets its triggers automatically.

    A site migrates only when it is behind, so release any change to the SQL with a migration.
    """
    connection = connections[using]
    tables = connection.introspection.table_names()
    if Campaign._meta.db_table not in tables:
        return
    watched = {model._meta.db_table for model in apps.get_models() if is_watched(model)}
    with connection.cursor() as cursor:
        columns = connection.introspection.get_table_description(cursor, Campaign._meta.db_table)
        if not any(column.name == "revision" for column in columns):
            cursor.execute("DROP FUNCTION IF EXISTS revise, revise_campaigns CASCADE")
            return
        triggers = (
            TRIGGER.format(table=table, event=event, rows=rows)
            for table in sorted(watched.intersection(tables))
            for event, rows in EVENTS.items()
        )
        cursor.execute(FUNCTIONS + "".join(triggers))
