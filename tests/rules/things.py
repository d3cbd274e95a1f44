from rules.things import Ref


def refs(*names):
    return tuple(Ref(name=name) for name in names)
