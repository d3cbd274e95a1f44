from django.template import Origin
from django.template.loaders import cached

from common.jinja import INDENT


class Loader(cached.Loader):
    def get_contents(self, origin: Origin) -> str:
        source = super().get_contents(origin)
        return INDENT.sub("", source) if origin.name.endswith(".html") else source
