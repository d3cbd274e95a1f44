"""Adapting an imported sheet's skill keys and game times to its new campaign."""

from collections.abc import Mapping

from msgspec import structs

from rules.talislanta.sheet import Sheet, Study


def rekey(sheet: Sheet, skills: Mapping[str, str]) -> Sheet:
    return structs.replace(
        sheet,
        studies={skills.get(key, key): study for key, study in sheet.studies.items()},
        learned=tuple(skills.get(key, key) for key in sheet.learned),
        improved={skills.get(key, key): when for key, when in sheet.improved.items()},
    )


def retime(sheet: Sheet, then: int, now: int) -> Sheet:
    studies = {
        key: Study(skill=study.skill, ends=study.ends + now - then)
        for key, study in sheet.studies.items()
    }
    improved = {key: when + now - then for key, when in sheet.improved.items()}
    tiring = sheet.tiring and structs.replace(sheet.tiring, since=sheet.tiring.since + now - then)
    return structs.replace(sheet, studies=studies, improved=improved, tiring=tiring)


def rested(sheet: Sheet) -> Sheet:
    return structs.replace(
        sheet,
        hit_points=structs.replace(sheet.hit_points, current=sheet.hit_points.full),
        studies={},
        improved={},
        suggested_damage=0,
        blows=(),
        tiring=None,
        dead=False,
    )
