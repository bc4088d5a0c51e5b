"""The part of `benchmarks.accuracy` that corrects the shipped models."""

import numpy as np

from benchmarks.common import print_header, print_row
from softmax_core import load_mnist, load_model
from softmax_core.digits.strokes import strokes_to_image

TRIALS = 20


def measure(unseen, symbols, rng):
    train, test = load_mnist()
    pen = np.array([strokes_to_image(digit.strokes) for digit in unseen])
    labels = np.array([digit.label for digit in unseen])
    marks = np.array([strokes_to_image(symbol.strokes) for symbol in symbols[::10]])
    ones = train.images[train.labels == 1]

    print_header("Five corrections", "Model", "All hold", "Points lost on MNIST test", "At worst")
    for name in ("handwriting", "pixels"):
        model = load_model(name)
        X, misread = model.encode(test.images), model.predict_proba(train.images).argmax(axis=1)
        misread = misread != train.labels
        kinds = {
            "Its real mistakes": (train.images[misread], train.labels[misread]),
            "Clear digits, called others": (pen, (labels + rng.integers(1, 10, len(pen))) % 10),
            "MNIST's 1s, called 7": (ones, np.full(len(ones), 7)),
            "Symbols, called digits": (marks, rng.integers(10, size=len(marks))),
        }
        before = np.mean(model.scores(X).argmax(axis=1) == test.labels)
        for kind, (images, told) in kinds.items():
            hold, lost = [], []
            for _ in range(TRIALS):
                after, chosen = model, rng.choice(len(told), 5, replace=False)
                for i in chosen:
                    after = after.corrected(images[i], str(told[i]))
                hold.append((after.shares(images[chosen])[range(5), told[chosen]] > 0.5).all())
                lost.append(100 * (before - np.mean(after.scores(X).argmax(axis=1) == test.labels)))
            print_row(
                kind, name, f"{np.mean(hold):.0%}", f"{np.mean(lost):.2f}", f"{max(lost):.2f}"
            )
