"""Where the app and its shipped files are."""

from pathlib import Path


def asset(*parts: str) -> Path:
    """A path under `assets/`, which is inside this package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    app_folder = package / "app" if (package / "app").is_dir() else package.parent
    return app_folder.joinpath("assets", *parts)
