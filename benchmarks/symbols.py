"""How well `teach` learns new symbols, each alphabet in turn being left out of what it ships.

python -m benchmarks.symbols strokes_background_small1.zip
"""

import argparse
import io

import numpy as np
from PIL import Image, ImageDraw

from benchmarks.common import print_header, print_row
from softmax_core.digits.features import image_features
from softmax_core.digits.photos import photo_to_image
from softmax_core.digits.strokes import strokes_to_image
from softmax_core.digits.symbols import symbol_image
from softmax_core.models.teaching import fit_few
from softmax_core.shipping.symbols import read_symbols
from softmax_core.shipping.variation import learn_variation

DRAWERS = 20
UNTOUCHED = "Greek"  # No choice about the method was made by looking at it.


def picture(strokes):
    """As in Omniglot's own test: a 105 × 105 1-bit PNG, in black lines 2 pixels wide."""
    sheet, file = Image.new("1", (105, 105), 1), io.BytesIO()
    for stroke in strokes:
        for offset in np.ndindex(2, 2):
            path = np.rint(np.vstack([stroke[:1], stroke])) + offset
            ImageDraw.Draw(sheet).line(path.ravel().tolist(), fill=0)
    sheet.save(file, "PNG")
    return file


def digit_image(example):
    """Blank where the digit readers find no digit, or refuse the picture."""
    try:
        image = strokes_to_image(example) if isinstance(example, list) else photo_to_image(example)
    except ValueError:
        image = None
    return np.zeros((28, 28), np.uint8) if image is None else image


def accuracy(X, variation, ways, shots, trials):
    """X is (characters, drawers, features). Some drawers teach, and all the others are read."""
    rng, right = np.random.default_rng(0), []
    for _ in range(trials):
        chosen = X[rng.permutation(len(X))[:ways]][:, rng.permutation(DRAWERS)]
        W, b = fit_few(chosen[:, :shots], variation)
        right.append((chosen[:, shots:] @ W.T + b).argmax(axis=2) == np.arange(ways)[:, None])
    return np.mean(right)


def figures(drawings, read, kind, variation):
    strokes, pictures = (
        image_features(np.array([read(form(strokes)) for strokes in drawings]), kind)
        for form in (list, picture)
    )
    trials = [(strokes, 5, 3, 500), (strokes, 20, 1, 200), (pictures, 20, 1, 200)]
    return [accuracy(X.reshape(-1, DRAWERS, X.shape[1]), variation, *trial) for X, *trial in trials]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("symbols", help="Omniglot's strokes_background_small1.zip")
    symbols = read_symbols(parser.parse_args().symbols)
    print("In brackets: the digit readers and edge directions, with nothing shrunk.")
    print_header("Alphabet", "5 symbols × 3", "20 × 1", "20 × 1, as pictures")
    rows = {}
    for alphabet in sorted({symbol.alphabet for symbol in symbols}):
        drawings = [symbol.strokes for symbol in symbols if symbol.alphabet == alphabet]
        variation = learn_variation([symbol for symbol in symbols if symbol.alphabet != alphabet])
        rows[alphabet + " (untouched)" * (alphabet == UNTOUCHED)] = (
            figures(drawings, symbol_image, "shapes", variation),
            figures(drawings, digit_image, "directions", np.zeros((0, 864), np.float32)),
        )
    rows["Mean"] = np.mean(list(rows.values()), axis=0)
    for name, (taught, plain) in rows.items():
        print_row(name, *(f"{a:.1%} ({b:.1%})" for a, b in zip(taught, plain, strict=True)))


if __name__ == "__main__":
    main()
