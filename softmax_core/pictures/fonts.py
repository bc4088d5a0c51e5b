"""Finds installed fonts for names in scripts that Matplotlib's own font lacks, such as Chinese."""

from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

OWN_FONT = "DejaVu Sans"
MISSING = (
    "No installed font has some of these characters, so they show as boxes. Install Noto Sans."
)


@cache
def _family_with(character: str) -> str | None:
    """Matplotlib's "Last Resort" font has only a box for each character."""
    fonts = [font for font in font_manager.fontManager.ttflist if "Last Resort" not in font.name]
    for font in sorted(
        fonts, key=lambda f: (f.name != OWN_FONT, f.weight != 400, "Sans" not in f.name)
    ):
        with suppress(OSError, RuntimeError):  # removed or damaged since it was listed
            if font.style == "normal" and FT2Font(font.fname).get_char_index(ord(character)):
                return font.name
    return None


def find_glyphs(figure: Figure) -> None:
    """Gives each text the fonts that it needs, or says on the figure that there are none."""
    is_missing = False
    for text in figure.findobj(Text):
        families = {c: _family_with(c) for c in text.get_text() if not c.isascii()}
        text.set_fontfamily([OWN_FONT, *sorted(set(filter(None, families.values())))])
        is_missing |= None in families.values()
    if is_missing:
        figure.supxlabel(MISSING, fontsize=11)
