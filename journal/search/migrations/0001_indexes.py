"""Indexes of words, with nothing that a superuser would have to install."""

from django.db import migrations

CAPITALS = "".join(map(chr, [*range(0x391, 0x3AA), *range(0x400, 0x430), *range(0x531, 0x557)]))
CAPITALS = "".join(letter for letter in CAPITALS if letter.isupper())
UNLIKE, ALIKE = "øØłŁđĐıÞÐςʼ", "oollddiþðσ'"  # noqa: RUF001
UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"

# It gives what `journal.terms.words_in` does, whatever the database's locale. Its cost is stated
# so that the planner never prefers working it out for every row to reading an index. It is not
# declared safe in parallel, since starting workers takes longer than a search. Given a
# campaign, it puts that before each word, so that no search reads what other logs have.
WORDS = rf"""
CREATE FUNCTION search_words(t text, campaign bigint DEFAULT 0) RETURNS tsvector
LANGUAGE plpgsql IMMUTABLE STRICT COST 10000 AS $$
DECLARE
    words text[];
BEGIN
    t := left(t, 50000);
    IF octet_length(t) > length(t) THEN
        t := left(normalize(t, NFKD), 100000);
        t := translate(t, $a${CAPITALS}{UNLIKE}$a$, $a${"".join(map(str.lower, CAPITALS))}{ALIKE}$a$);
        t := regexp_replace(regexp_replace(t, '[æÆ]', 'ae', 'g'), '[œŒ]', 'oe', 'g');
        t := regexp_replace(replace(t, 'ß', 'ss'), '[\u0300-\u036f\u00ad\u200b\ufeff]', '', 'g');
        t := regexp_replace(t, '[\u0080-\u00bf\u2000-\u2bff\u3000-\u303f]', ' ', 'g');
        t := regexp_replace(t, '[{UNSPACED}]', ' \& ', 'g');
    END IF;
    -- Each match of a pattern is slow, so the commonest breaks between words are kept from it.
    t := replace(replace(lower(t COLLATE "C"), E'\n', ' '), '.', ' ');
    t := regexp_replace(t, '[\x01-\x1f!-/:-@[-`{{-\x7f]+', ' ', 'g');
    words := array_remove(string_to_array(t, ' ')::varchar(40)[], '');
    IF campaign > 0 THEN
        t := campaign || '.';
        words := string_to_array(t || array_to_string(words, ' ' || t), ' ');
    END IF;
    RETURN array_to_tsvector(words);
END $$
"""
# A list of pending rows speeds an import. It is short, since each search reads it whole.
INDEX = "CREATE INDEX {} ON {} USING gin (search_words({})) WITH (gin_pending_list_limit = 64) {}"


def index(name: str, table: str, text: str, where: str = "") -> migrations.RunSQL:
    return migrations.RunSQL(INDEX.format(name, table, text, where), f"DROP INDEX {name}")


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0002_facts"),
        ("characters", "0001_initial"),
        ("nights", "0001_initial"),
    ]

    operations = [
        migrations.RunSQL([WORDS], "DROP FUNCTION search_words"),
        index("search_entry", "campaigns_entry", "words, campaign_id"),
        index(
            "search_entry_secrets",
            "campaigns_entry",
            "secret_words, campaign_id",
            "WHERE secret_words <> ''",
        ),
        index("search_night", "nights_night", "title || ' ' || recap"),
        index("search_character", "characters_character", "name || ' ' || notes"),
        index(
            "search_item", "characters_item", "name || ' ' || coalesce(data ->> 'description', '')"
        ),
    ]
