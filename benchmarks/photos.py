"""The part of `benchmarks.accuracy` that reads pictures."""

import io
import time

import numpy as np
from PIL import Image

from benchmarks.common import print_header, print_row
from benchmarks.photo_like import PAPERS, cropped_scan, photograph
from softmax_core import load_mnist, load_model
from softmax_core.digits.features import image_features
from softmax_core.shipping.rows import in_a_row, in_writing_order


def compared(model, writing, number):
    """Whether it is read wholly right, and with the right number of digits. A refusal is wrong."""
    try:
        read = model.read_number(writing) or ""
    except ValueError:
        return False, False
    return read == number, len(read) == len(number)


def report(name, model, files_and_numbers):
    right = [compared(model, file, str(number))[0] for file, number in files_and_numbers]
    print_row(name, len(right), f"{np.mean(right):.1%}")


def measure(blind, unseen, scans, rng):
    def some(count):
        return [unseen[i] for i in rng.permutation(len(unseen))[:count]]

    def on_paper(drawings, **options):
        for i, (strokes, number) in enumerate(drawings):
            yield photograph(strokes, rng, PAPERS[i % 4], **options), number

    def number(digits):
        strokes = in_writing_order(in_a_row([digit.strokes for digit in digits], rng), 0, rng)
        return strokes, "".join(str(digit.label) for digit in digits)

    print_header("Pictures", "Count", "Right")
    for writers in ("0-4", "5-9"):
        files = [(file, file.name[0]) for file in sorted(scans.glob(f"*writer0[{writers}]*"))]
        report(f"Scans, writers {writers}", load_model("handwriting"), files)
    for name, count, margin in (("Photo-like", 400, False), ("With a margin line", 200, True)):
        digits = [(digit.strokes, digit.label) for digit in some(count)]
        report(f"{name}, from held-out strokes", blind, on_paper(digits, margin=margin))
        report(f"{name}, blank", blind, on_paper([([], "")] * 100, margin=margin))
    report(
        "Cropped to the ink", blind, ((cropped_scan(d.strokes, rng), d.label) for d in some(300))
    )
    numbers = [number(some(2 + i % 5)) for i in range(200)]
    report("Photo-like, of 2 to 6 digits", blind, on_paper(numbers, share=0.8))


def measure_seconds(blind, unseen, rng):
    print_header("Work", "Seconds")
    photo = Image.open(photograph(unseen[0].strokes, rng, "ruled", (4000, 3000), 0.1))
    for kind in ("JPEG", "WEBP", "PNG"):
        photo.save(file := io.BytesIO(), kind)
        began = time.perf_counter()
        assert blind.read_image(file).argmax() == unseen[0].label
        print_row(f"Reading a 12-megapixel {kind}", f"{time.perf_counter() - began:.2f}")
    images = np.vstack([part.images for part in load_mnist()])
    for kind in ("pixels", "deskewed", "directions"):
        began = time.perf_counter()
        image_features(images, kind)
        print_row(f"Features of 70,000 digits: {kind}", f"{time.perf_counter() - began:.2f}")
