"""How well the handwriting model reads writers and pictures that it has never seen."""

import argparse
import io
import time
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.common import print_header, print_row
from benchmarks.photo_like import PAPERS, photograph
from softmax_core import load_mnist, load_model
from softmax_core.data.mnist import Digits
from softmax_core.digits.features import image_features
from softmax_core.digits.strokes import strokes_to_image
from softmax_core.models.assessment import Assessment
from softmax_core.shipping.augment import NON_DIGITS, non_digit
from softmax_core.shipping.handwriting import fit_handwriting
from softmax_core.shipping.pen_digits import held_out_writers, read_pen_digits

COLUMNS = ("Digits", "Count", "Accuracy", "Calibration error", "Not sure")


def report(name, model, images, labels):
    probabilities, sure = model.judge(np.array(images))
    result = Assessment(probabilities, np.array(labels))
    print_row(
        name,
        len(labels),
        *(f"{x:.2%}" for x in (result.accuracy, result.calibration_error, 1 - sure.mean())),
    )


def report_strokes(name, model, digits):
    report(name, model, [strokes_to_image(d.strokes) for d in digits], [d.label for d in digits])


def report_pictures(name, model, files_and_labels):
    answers = [(model.read_image(file), label) for file, label in files_and_labels]
    right = [label is None if p is None else p.argmax() == label for p, label in answers]
    print_row(name, len(right), f"{np.mean(right):.1%}")


def cross_validate(written, lam):
    """For making choices: it sees neither the held-out writers nor MNIST's test set."""
    train, writers = load_mnist()[0], sorted({digit.writer for digit in written})
    print_header(*COLUMNS)
    for fold in range(3):
        others = [d for d in written if d.writer not in writers[fold::3]]
        model = fit_handwriting(Digits(train.images[:50_000], train.labels[:50_000]), others, lam)
        report_strokes(
            f"Fold {fold + 1}: strokes", model, [d for d in written if d.writer in writers[fold::3]]
        )
        report(
            f"Fold {fold + 1}: MNIST validation",
            model,
            train.images[50_000:],
            train.labels[50_000:],
        )


def measure(known, unseen, scans):
    (train, test), rng = load_mnist(), np.random.default_rng(2024)
    shipped, blind = load_model("handwriting"), fit_handwriting(train, known)
    print_header(*COLUMNS)
    report("MNIST test, shipped model", shipped, test.images, test.labels)
    report_strokes("Held-out writers, model trained without them", blind, unseen)
    report_strokes("Held-out writers, shipped pixel model", load_model("pixels"), unseen)

    print_header("Fresh non-digits", "Not sure")
    for kind in NON_DIGITS:
        images = np.array([strokes_to_image(non_digit(kind, rng)) for _ in range(500)])
        print_row(kind, f"{1 - shipped.judge(images)[1].mean():.1%}")

    print_header("Pictures", "Count", "Right")
    for writers in ("0-4", "5-9"):
        files = sorted(scans.glob(f"*writer0[{writers}]*"))
        report_pictures(
            f"Scans, writers {writers}", shipped, [(file, int(file.name[0])) for file in files]
        )
    chosen = [unseen[i] for i in rng.permutation(len(unseen))[:600]]
    made = ((photograph(d.strokes, rng, PAPERS[i % 4]), d.label) for i, d in enumerate(chosen))
    report_pictures("Photo-like, from held-out strokes", blind, made)
    report_pictures(
        "Photo-like blank pages", blind, ((photograph([], rng, p), None) for p in PAPERS * 25)
    )

    print_header("Work", "Seconds")
    photo = Image.open(photograph(unseen[0].strokes, rng, "ruled", (4000, 3000), 0.1))
    for kind in ("JPEG", "WEBP", "PNG"):
        photo.save(file := io.BytesIO(), kind)
        began = time.perf_counter()
        assert blind.read_image(file).argmax() == unseen[0].label
        print_row(f"Reading a 12-megapixel {kind}", f"{time.perf_counter() - began:.2f}")
    for kind in ("pixels", "deskewed", "directions"):
        began = time.perf_counter()
        image_features(np.vstack([train.images, test.images]), kind)
        print_row(f"Features of 70,000 digits: {kind}", f"{time.perf_counter() - began:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strokes", help="UCI data set 81's pendigits-orig.tra")
    parser.add_argument("scans", type=Path, help="a folder of scans named LABEL_writerNN_*.png")
    parser.add_argument("--cross-validate", type=float, metavar="LAM", help="only try this λ")
    arguments = parser.parse_args()
    written = read_pen_digits(arguments.strokes)
    held_out = held_out_writers(written)
    known = [digit for digit in written if digit.writer not in held_out]
    if arguments.cross_validate:
        cross_validate(known, arguments.cross_validate)
    else:
        measure(known, [digit for digit in written if digit.writer in held_out], arguments.scans)
