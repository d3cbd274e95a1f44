"""One index of all that the log's cards say, which keeps apart what each reader may see."""

from django.db import migrations

# Each word is stored as `campaign.reader.word`, where the reader is a part's `seen_by`. What only
# one character may see is stored for the RM too. So a search reads no word that is hidden from
# whoever makes it. The cost is stated as for `search_words`, and the search path because a backup
# is restored without one.
REPORT_WORDS = r"""
CREATE FUNCTION report_words(report jsonb, campaign bigint) RETURNS tsvector
LANGUAGE plpgsql IMMUTABLE STRICT COST 10000 SET search_path FROM CURRENT AS $$
DECLARE
    parts jsonb := coalesce(report -> 'parts', '[]');
    readers text[] := ARRAY['', 'rm'];
    texts text[] := ARRAY[concat_ws(' ', report ->> 'title', report ->> 'verdict')];
    part jsonb;
    reader text;
    place int;
    words text;
    marked text := '';
BEGIN
    FOR number IN 0 .. jsonb_array_length(parts) - 1 LOOP
        part := parts -> number;
        reader := coalesce(part ->> 'seen_by', '');
        IF reader <> ALL (readers) THEN
            readers := readers || reader;
        END IF;
        place := array_position(readers, reader);
        texts[place] := concat_ws(
            ' ', texts[place], part ->> 'name', part ->> 'subject', part ->> 'text', part ->> 'verdict'
        );
    END LOOP;
    FOR place IN 1 .. cardinality(texts) LOOP
        CONTINUE WHEN texts[place] IS NULL;
        words := ' ' || array_to_string(tsvector_to_array(search_words(texts[place])), ' ');
        -- Those who look for d20 mean 1d20 too.
        words := regexp_replace(words, ' [0-9]+(d[0-9]+)', ' \1\&', 'g');
        marked := marked || replace(words, ' ', concat(' ', campaign, '.', readers[place], '.'));
        IF place > 2 THEN
            marked := marked || replace(words, ' ', concat(' ', campaign, '.rm.'));
        END IF;
    END LOOP;
    RETURN array_to_tsvector(string_to_array(ltrim(marked), ' '));
END $$
"""
# The list of pending rows is short, since each search reads it whole.
INDEX = """
CREATE INDEX search_report ON campaigns_entry USING gin (report_words(facts, campaign_id))
WITH (gin_pending_list_limit = 64)
"""


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0003_one_format"),
        ("characters", "0003_keys"),  # It rewrites entries, which is quicker without the index.
        ("search", "0001_indexes"),
    ]

    operations = [migrations.RunSQL([REPORT_WORDS, INDEX], "DROP FUNCTION report_words CASCADE")]
