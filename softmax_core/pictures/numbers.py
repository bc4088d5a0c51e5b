"""How numbers are written."""

import math


def lam_text(lam: float) -> str:
    """As people write it: 0.01, 1e-4, 2.2e-3."""
    if lam == 0 or lam >= 0.01:
        return f"{lam:g}"
    mantissa, exponent = f"{lam:e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}"


def loss_text(loss: float) -> str:
    return f"{loss:.4f}" if 0.01 < loss < 1000 else f"{loss:.3g}"


def percent(share: float | None, places: int = 2) -> str:
    return "–" if share is None or math.isnan(share) else f"{share:.{places}%}"
