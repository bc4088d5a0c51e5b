"""How much a visitor's files may hold."""

MOST_MEGABYTES = 200
MOST_ROWS, MOST_COLUMNS = 1_000_000, 5_000
MOST_CELLS = 100_000_000  # enough for MOST_IMAGES and their test set
MOST_VALUES = 60_000_000  # rows × features of a table, which take more memory than pixels
MOST_IMAGES, MOST_PHOTOS = 100_000, 2_000
MOST_WORKBOOK_MEGABYTES, MOST_WORKBOOK_CELLS = 50, 2_000_000
MOST_CLASSES = MOST_CATEGORIES = 100


def check_limit(count: float, limit: int, unit: str, advice: str = "") -> None:
    if count > limit:
        raise ValueError(
            f"This file is past the limits: it has {count:,.0f} {unit}, and {limit:,} are "
            f"allowed. {advice}".strip()
        )
