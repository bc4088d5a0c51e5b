"""`solver="auto"`. Start at `newton.py`; `docs/solver.md` tells the story."""
