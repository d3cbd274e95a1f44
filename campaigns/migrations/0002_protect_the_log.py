from django.db import migrations

PROTECT = """
CREATE FUNCTION protect_entry() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' OR EXISTS (SELECT FROM campaigns_campaign WHERE id = OLD.campaign_id) THEN
        RAISE 'A log entry never changes, and is deleted only with its campaign.'
            USING ERRCODE = 'integrity_constraint_violation';
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER entry_never_changes BEFORE UPDATE ON campaigns_entry
    FOR EACH ROW EXECUTE FUNCTION protect_entry();

-- Deferred, because Django deletes a campaign's entries before the campaign.
CREATE CONSTRAINT TRIGGER entry_stays AFTER DELETE ON campaigns_entry INITIALLY DEFERRED
    FOR EACH ROW EXECUTE FUNCTION protect_entry();
"""


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0001_initial")]
    operations = [migrations.RunSQL([PROTECT], "DROP FUNCTION protect_entry CASCADE")]
