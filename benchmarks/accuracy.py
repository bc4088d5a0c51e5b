"""How well the handwriting model reads writers, symbols and pictures that it has never seen."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks import corrections, photos
from benchmarks.common import print_header, print_row
from softmax_core import load_mnist, load_model
from softmax_core.data.mnist import Digits
from softmax_core.digits.ink import penned, stacked
from softmax_core.models.assessment import Assessment
from softmax_core.shipping import examples
from softmax_core.shipping.augment import NON_DIGITS, non_digit, unsteady
from softmax_core.shipping.forms import DOODLES, LETTERS, written
from softmax_core.shipping.handwriting import fit_handwriting
from softmax_core.shipping.pen_digits import held_out_writers, read_pen_digits
from softmax_core.shipping.rows import in_a_row, in_writing_order
from softmax_core.shipping.symbols import read_symbols

COLUMNS = ("Digits", "Count", "Accuracy", "Calibration error", "Not sure")
HELD_OUT_ALPHABETS = ("Early_Aramaic", "Greek")
PARTS = ("digits", "non-digits", "numbers", "corrections", "photos", "seconds")


def report(name, model, images, labels):
    probabilities, sure = model.judge(images)
    result = Assessment(probabilities, np.array(labels))
    figures = result.accuracy, result.calibration_error, 1 - sure.mean()
    print_row(name, len(labels), *(f"{x:.2%}" for x in figures))


def report_strokes(name, model, digits):
    ink, labels = stacked(penned(d.strokes) for d in digits), [d.label for d in digits]
    report(name, model, ink, labels)
    if model.path_weights is not None:
        report(f"{name}, by their images alone", model, ink.images, labels)


def report_non_digits(name, model, drawings):
    sure = model.judge(stacked(map(penned, drawings)))[1]
    print_row(name, len(sure), f"{1 - sure.mean():.1%}")


def cross_validate(known, symbols, lam):
    """For making choices: it sees neither the held-out writers nor MNIST's test set."""
    train, writers = load_mnist()[0], sorted({digit.writer for digit in known})
    print_header(*COLUMNS)
    folds = []
    for fold in range(3):
        left_out = np.arange(len(train.labels)) % 6 == fold
        scanned = Digits(train.images[~left_out], train.labels[~left_out])
        others = [d for d in known if d.writer not in writers[fold::3]]
        model, name = fit_handwriting(scanned, others, symbols, lam), f"Fold {fold + 1}"
        folds.append((model, [d for d in known if d.writer in writers[fold::3]]))
        report_strokes(f"{name}: pen", *folds[-1])
        report(f"{name}: MNIST", model, train.images[left_out], train.labels[left_out])
    for model, unseen in folds:
        measure_numbers(model, unseen, np.random.default_rng(0))


def measure_digits(blind, unseen, rng):
    test = load_mnist()[1]
    print_header(*COLUMNS)
    report("MNIST test, shipped model", load_model("handwriting"), test.images, test.labels)
    report_strokes("Held-out writers, model trained without them", blind, unseen)
    report_strokes("Held-out writers, shipped pixel model", load_model("pixels"), unseen)
    forms, labels = zip(*examples.taught_forms(unseen, rng, 30), strict=True)
    report("Fresh copies of the generated forms", blind, stacked(map(penned, forms)), labels)


def measure_non_digits(blind, known, symbols, rng):
    print_header("Non-digits", "Count", "Not sure")
    unlike = examples.unlike_digits(symbols, load_mnist()[0], known)
    for alphabet in HELD_OUT_ALPHABETS:
        for which, some in (("all", symbols), ("unlike digits, model-labelled", unlike)):
            drawings = [symbol.strokes for symbol in some if symbol.alphabet == alphabet]
            report_non_digits(f"{alphabet}, held out: {which}", blind, drawings)
    for name, forms in (("capitals", LETTERS), ("doodles", DOODLES)):
        drawings = [unsteady(written(form, 1, rng), rng) for form in [*forms.values()] * 50]
        report_non_digits(f"Generated {name}", blind, drawings)
    report_non_digits("Generated scrawls", blind, [non_digit(k, rng) for k in NON_DIGITS * 200])


def measure_numbers(blind, unseen, rng):
    print_header("Held-out writers' numbers", "Count", "Wholly right", "Right number of digits")
    writers = sorted({digit.writer for digit in unseen})
    hands = [[digit for digit in unseen if digit.writer == writer] for writer in writers]

    def composed(length):
        hand = hands[rng.integers(len(hands))]
        digits = [hand[i] for i in rng.integers(len(hand), size=length)]
        strokes = in_writing_order(in_a_row([d.strokes for d in digits], rng), 0.3, rng)
        return strokes, "".join(str(digit.label) for digit in digits)

    rows = {"1 digit": [(digit.strokes, str(digit.label)) for digit in unseen]}
    rows |= {f"{length} digits": [composed(length) for _ in range(400)] for length in range(2, 7)}
    results = {
        name: [photos.compared(blind, strokes, number) for strokes, number in row]
        for name, row in rows.items()
    }
    results["2 to 6 digits"] = [one for n in range(2, 7) for one in results[f"{n} digits"]]
    for name, some in results.items():
        print_row(name, len(some), *(f"{share:.2%}" for share in np.mean(some, axis=0)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strokes", help="UCI data set 81's pendigits-orig.tra")
    parser.add_argument("symbols", help="Omniglot's strokes_background_small1.zip")
    parser.add_argument("scans", type=Path, help="a folder of scans named LABEL_writerNN_*.png")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--keep", type=Path, help="a file that keeps the refitted model for reuse")
    parser.add_argument("--cross-validate", type=float, metavar="LAM", help="only try this λ")
    arguments = parser.parse_args()
    digits, symbols = read_pen_digits(arguments.strokes), read_symbols(arguments.symbols)
    held_out = held_out_writers(digits)
    known = [digit for digit in digits if digit.writer not in held_out]
    unseen = [digit for digit in digits if digit.writer in held_out]
    known_symbols = [symbol for symbol in symbols if symbol.alphabet not in HELD_OUT_ALPHABETS]
    if arguments.cross_validate:
        cross_validate(known, known_symbols, arguments.cross_validate)
        return

    if arguments.keep and arguments.keep.exists():
        blind = load_model(arguments.keep)
    else:
        blind = fit_handwriting(load_mnist()[0], known, known_symbols)
        if arguments.keep:
            blind.save(arguments.keep)
    parts = {
        "digits": lambda rng: measure_digits(blind, unseen, rng),
        "non-digits": lambda rng: measure_non_digits(blind, known, symbols, rng),
        "numbers": lambda rng: measure_numbers(blind, unseen, rng),
        "corrections": lambda rng: corrections.measure(unseen, symbols, rng),
        "photos": lambda rng: photos.measure(blind, unseen, arguments.scans, rng),
        "seconds": lambda rng: photos.measure_seconds(blind, unseen, rng),
    }
    for part in arguments.only:
        parts[part](np.random.default_rng(2024))


if __name__ == "__main__":
    main()
