"""Rebuilds everything in `assets/models/`."""

import argparse

from softmax_core.assets import asset
from softmax_core.data.mnist import load_mnist, mnist
from softmax_core.runs.settings import Settings
from softmax_core.runs.shipped import build_opening_run, build_paths
from softmax_core.runs.training import train
from softmax_core.shipping.handwriting import fit_handwriting, save_path_whitening
from softmax_core.shipping.pen_digits import read_pen_digits
from softmax_core.shipping.symbols import read_symbols
from softmax_core.shipping.variation import save_variation

parser = argparse.ArgumentParser("python -m softmax_core.shipping", description=__doc__)
parser.add_argument("strokes", help="UCI data set 81's pendigits-orig.tra, as text or gzipped")
parser.add_argument("symbols", help="Omniglot's strokes_background_small1.zip")
arguments = parser.parse_args()
try:
    written, symbols = read_pen_digits(arguments.strokes), read_symbols(arguments.symbols)
except ValueError as problem:
    parser.error(str(problem))

build_opening_run()
build_paths()
save_variation(symbols)
save_path_whitening(written)
train(mnist(), Settings(solver="auto", validation_size=0)).model.save(asset("models", "pixels.npz"))
handwriting = fit_handwriting(load_mnist()[0], written, symbols)
handwriting.save(asset("models", "handwriting.npz"))
print(f"handwriting: {handwriting.about['made']}")
