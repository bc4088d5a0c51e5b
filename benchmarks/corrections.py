"""The part of `benchmarks.accuracy` that corrects the shipped models."""

import numpy as np

from benchmarks.common import print_header, print_row
from softmax_core import load_mnist, load_model
from softmax_core.digits.ink import penned, pictured, stacked

TRIALS = 20
LOSSES = "Points lost on MNIST test", "At worst", "On pen digits", "At worst"


def measure(unseen, symbols, rng):
    train, test = load_mnist()
    pen = stacked(penned(digit.strokes) for digit in unseen)
    labels = np.array([digit.label for digit in unseen])
    marks = stacked(penned(symbol.strokes) for symbol in symbols[::10])
    ones = pictured(train.images[train.labels == 1])

    print_header("Five corrections", "Model", "All hold", *LOSSES)
    for name in ("handwriting", "pixels"):
        model = load_model(name)
        X, misread = model.encode(test.images), model.predict_proba(train.images).argmax(axis=1)
        misread = misread != train.labels
        kinds = {
            "Its real mistakes": (pictured(train.images[misread]), train.labels[misread]),
            "Clear digits, called others": (pen, (labels + rng.integers(1, 10, len(pen))) % 10),
            "MNIST's 1s, called 7": (ones, np.full(len(ones), 7)),
            "Symbols, called digits": (marks, rng.integers(10, size=len(marks))),
        }

        def accuracies(model, X=X):
            on_scans = np.mean(model.scores(X).argmax(axis=1) == test.labels)
            return 100 * np.array([on_scans, np.mean(model.predict_proba(pen).argmax(1) == labels)])

        before = accuracies(model)
        for kind, (ink, told) in kinds.items():
            hold, lost = [], []
            for _ in range(TRIALS):
                after, chosen = model, rng.choice(len(told), 5, replace=False)
                for i in chosen:
                    after = after.corrected(ink[i], str(told[i]))
                hold.append((after.shares(ink[chosen])[range(5), told[chosen]] > 0.5).all())
                lost.append(before - accuracies(after))
            losses = np.column_stack([np.mean(lost, axis=0), np.max(lost, axis=0)]).ravel()
            print_row(kind, name, f"{np.mean(hold):.0%}", *(f"{loss:.2f}" for loss in losses))
