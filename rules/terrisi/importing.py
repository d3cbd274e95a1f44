"""Taking a sheet to another campaign."""

from msgspec import structs

from rules.terrisi.sheet import Injuries, Sheet


def rested(sheet: Sheet) -> Sheet:
    return structs.replace(sheet, injuries=Injuries(), blows=(), dead=False)
