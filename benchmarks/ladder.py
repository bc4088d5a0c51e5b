"""Trains every rung on all of MNIST, and writes `assets/ladder.json`. Needs PyTorch."""

import argparse
import json
import time

from sklearn.neural_network import MLPClassifier

from benchmarks.common import hardware, print_header, print_row
from softmax_core import load_mnist
from softmax_core.assets import asset
from softmax_core.digits.features import image_features
from softmax_core.ladder.rungs import HIDDEN_LAYER, RUNGS, climb

FIELDS = ("name", "error", "training_seconds", "prediction_seconds", "megabytes")
MOST_EPOCHS = 40


def mlp_classifier_to(accuracy):
    """Same width, and scikit-learn's defaults. Scoring each epoch is free, and stops it early."""
    train, test = load_mnist()
    X, test_X = (image_features(part.images, "pixels") for part in (train, test))
    model, seconds, best = MLPClassifier((HIDDEN_LAYER.width,), random_state=0), 0, 0
    for epoch in range(1, MOST_EPOCHS + 1):
        began = time.perf_counter()
        model.partial_fit(X, train.labels, classes=range(10))
        seconds += time.perf_counter() - began
        if (score := model.score(test_X, test.labels)) > best:
            best = score
            print(f"MLPClassifier: {score:.2%} after {epoch} epochs, {seconds:.1f} s")
        if score >= accuracy:
            return
    print(f"MLPClassifier: short of {accuracy:.2%} after {MOST_EPOCHS} epochs, {seconds:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=RUNGS, default=RUNGS, help="keep the others")
    names, file = parser.parse_args().only, asset("ladder.json")
    rungs = {rung["name"]: rung for rung in json.loads(file.read_text())["rungs"]}
    print_header("Model", "Test error", "Training (s)", "Prediction (s)", "Size (MB)")
    for name in names:
        rung = climb(name, 60_000, 10_000)
        rungs[name] = {"name": name} | {
            field: round(getattr(rung, field), 4) for field in FIELDS[1:]
        }
        print_row(*rungs[name].values())
    results = {"hardware": hardware(), "rungs": list(rungs.values())}
    file.write_text(json.dumps(results, indent=2) + "\n")
    mlp_classifier_to(1 - rungs["Hidden layer"]["error"])
