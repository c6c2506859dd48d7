"""The `comparison` section."""

from fslib.schema import Section


class Comparison(Section):
    pass
