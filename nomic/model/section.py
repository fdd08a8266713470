"""A part of a document, as data. The views decide how it looks."""

from collections.abc import Sequence

from attrs import frozen


@frozen
class Section:
    """A table when it has `columns`. Otherwise each row is one line of text, given as a one-cell row.

    The lines of one that is `preformatted` make a picture, and need a fixed-width font. `spelt_out` has the
    rows again for a newcomer, with codes in full, if that differs: a page shows those, and the GSD never does.
    """

    title: str
    rows: Sequence[Sequence[str]]
    columns: Sequence[str] = ()
    preformatted: bool = False
    spelt_out: Sequence[Sequence[str]] = ()
