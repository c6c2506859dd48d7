"""The `signature` section."""

from fslib.schema import Section


class Signature(Section):
    pass
