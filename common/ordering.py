from django.db.models import Func, TextField


class InOrder(Func):
    """Sorts names as `rules.names.in_order` does, with any collation and without ICU."""

    arity = 1
    output_field = TextField()
    template = r"""
        regexp_replace(
            regexp_replace(
                regexp_replace(
                    replace(replace(replace(
                        translate(lower(normalize(%(expressions)s, NFKD)), 'øłđı’‘', 'oldi'''''),
                    'æ', 'ae'), 'œ', 'oe'), 'ß', 'ss'),
                '[\u0300-\u036f]', '', 'g'),
            '(\d+)', '00000\1', 'g'),
        '0*(\d{6,})', '\1', 'g') COLLATE "C"
    """
