"""The `.npz` model format, described in `docs/model-file.md`. It never holds a pickle."""

import io
import json
import os
import zipfile
from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np

from softmax_core.arrays import Floats
from softmax_core.data.encoding import NumberColumn, TableEncoding, TextColumn
from softmax_core.digits.features import FEATURE_COUNTS, SIDE, ImageFeatures
from softmax_core.digits.ink import Ink, pictured
from softmax_core.digits.paths import PATH_FEATURES
from softmax_core.files import MEGABYTE, Source, read_bytes
from softmax_core.maths.network import ACTIVATIONS, Dense
from softmax_core.models.corrections import Corrections

FORMAT, VERSION = "softmax-lab-model", 1
MOST_MEGABYTES = 50

Parts = Mapping[str, Any]  # a model's fields, by name


def write_model(parts: Parts, target: str | os.PathLike[str] | IO[bytes]) -> None:
    features, hidden = parts["features"], parts["hidden"]
    header: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        "class_names": parts["class_names"],
        "reads_digits": parts["reads_digits"],
        "features": features if isinstance(features, str) else asdict(features),
        "framing": parts["framing"],
        "about": parts["about"],
    }
    weights = "W", "b", "non_digits", "path_weights"
    arrays = {name: parts[name] for name in weights if parts[name] is not None}
    if len((told := parts["corrections"]).classes):
        arrays |= {"corrected_images": told.ink.images, "corrected_paths": told.ink.paths}
        arrays |= {"corrected_classes": told.classes}
    if hidden:
        header["activation"] = hidden.activation
        arrays |= {"hidden_W": hidden.W, "hidden_b": hidden.b}
    packed = io.BytesIO()
    np.savez_compressed(packed, header=json.dumps(header), **arrays)
    if isinstance(target, str | os.PathLike):
        Path(target).write_bytes(packed.getvalue())
    else:
        target.write(packed.getvalue())


def read_model(source: Source) -> Parts:
    content = io.BytesIO(read_bytes(source, MOST_MEGABYTES))
    problem = "This is not a Softmax Lab model file, or it is damaged. Save or download it again."
    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(content).infolist())
            > MOST_MEGABYTES * MEGABYTE
        ):
            problem = f"This file unpacks to more than the limit of {MOST_MEGABYTES} MB."
            raise ValueError
        content.seek(0)
        with np.load(content, allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].item())
            if header["format"] == FORMAT and header["version"] > VERSION:
                problem = "This model was saved by a newer Softmax Lab. Upgrade to open it."
            if (header["format"], header["version"]) != (FORMAT, VERSION):
                raise ValueError
            return _parts(header, arrays)
    except Exception:  # A damaged file can fail in zipfile, zlib, NumPy, json or our own checks.
        raise ValueError(problem) from None


def _checked(arrays: Any, name: str, *shape: int) -> Floats:
    values: Floats = arrays[name]
    if values.shape != shape or values.dtype.kind != "f" or not np.isfinite(values).all():
        raise ValueError
    values.flags.writeable = False
    return values


def _parts(header: dict[str, Any], arrays: Any) -> Parts:
    array = partial(_checked, arrays)
    features: ImageFeatures | TableEncoding
    if isinstance(header["features"], dict):
        saved = header["features"]
        decimal = {".": ".", ",": ","}.get(str(saved.get("decimal")))
        features = TableEncoding(tuple(map(_column, saved["columns"])), decimal)
        n = len(features.feature_names)
    else:
        features = header["features"]
        n = FEATURE_COUNTS[header["features"]]
    names, hidden, non_digits = tuple(map(str, header["class_names"])), None, None
    if "non_digits" in arrays:
        non_digits = array("non_digits", len(arrays["non_digits"]), n + 1)
    if header.get("activation") in ACTIVATIONS:
        width = len(arrays["hidden_b"])
        hidden = Dense(array("hidden_W", width, n), array("hidden_b", width), header["activation"])
        n = width
    digits = bool(header["reads_digits"])
    if len(names) < 2 or (digits and (len(names) != 10 or not isinstance(features, str))):
        raise ValueError
    rows = len(names) + len(arrays.get("non_digits", ()))
    if (has_path := "path_weights" in arrays) and (features != "directions" or hidden):
        raise ValueError
    return {
        "W": array("W", len(names), n),
        "b": array("b", len(names)),
        "class_names": names,
        "features": features,
        "reads_digits": digits,
        "about": dict(header["about"]),
        "hidden": hidden,
        "non_digits": non_digits,
        "path_weights": array("path_weights", rows, PATH_FEATURES) if has_path else None,
        "corrections": _corrections(arrays, rows),
        "framing": "symbol" if header.get("framing") == "symbol" else "digit",
    }


def _corrections(arrays: Any, rows: int) -> Corrections:
    if "corrected_classes" not in arrays:
        return Corrections()
    images, classes = arrays["corrected_images"], arrays["corrected_classes"]
    if images.shape != (*classes.shape, SIDE, SIDE) or not set(classes) <= set(range(rows)):
        raise ValueError
    ink = pictured(images.astype(np.uint8))
    if "corrected_paths" in arrays:
        ink = Ink(ink.images, _checked(arrays, "corrected_paths", *ink.paths.shape))
    return Corrections(ink, classes.astype(int))


def _column(saved: dict[str, Any]) -> NumberColumn | TextColumn:
    if "categories" in saved:
        return TextColumn(str(saved["name"]), tuple(map(str, saved["categories"])))
    fill, mean, scale = (float(saved[key]) for key in ("fill", "mean", "scale"))
    if not (np.isfinite([fill, mean, scale]).all() and scale > 0):
        raise ValueError
    return NumberColumn(str(saved["name"]), fill, mean, scale)
