"""Makes photo-like pictures of pen strokes: tinted, shadowed, ruled or squared paper, any pen."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

PAPERS = ("plain", "ruled", "squared", "blackboard")
INKS = [(25, 25, 30), (35, 55, 160), (60, 80, 190), (95, 95, 100)]
MARGINS = [(225, 130, 140), (205, 60, 70), (120, 140, 200), (90, 90, 90)]


def photograph(strokes, rng, paper="plain", size=(1200, 900), share=None, margin=False):
    """A JPEG file in which the ink spans `share` of the height. No strokes give a blank page."""
    width, height = size
    tint = (35, 50, 45) if paper == "blackboard" else 255 - rng.uniform(0, 1, 3) * (20, 25, 60)
    page = Image.new("RGB", size, tuple(int(value) for value in tint))
    draw = ImageDraw.Draw(page)
    span = height * (share or rng.uniform(0.15, 0.7))
    gap, tilt = min(span * rng.uniform(0.3, 1.1), height / 3), rng.normal(0, 0.04)
    if paper in ("ruled", "squared"):
        style = {
            "fill": tuple(int(v) for v in rng.uniform(0.85, 1.1) * np.array([165, 185, 215])),
            "width": max(1, round(height / 450)),
        }
        for at in np.arange(-width, 2 * width, gap) + rng.uniform(0, gap):
            draw.line([0, at, width, at + tilt * width], **style)
            if paper == "squared":
                draw.line([at, 0, at - tilt * height, height], **style)
    if margin:
        at, lean = width * rng.uniform(0.05, 0.3), height * rng.normal(-tilt, 0.005)
        colour, thickness = (
            MARGINS[rng.integers(len(MARGINS))],
            round(height / rng.uniform(220, 450)),
        )
        for x in at + 4 * thickness * np.arange(rng.choice([1, 1, 2])):
            draw.line([x, 0, x + lean, height], fill=colour, width=thickness)
    if len(strokes):
        points = np.vstack(strokes)
        low, extent = points.min(axis=0), np.ptp(points, axis=0)
        scale = span / extent.max()
        corner = rng.uniform(0.15, 0.85, 2) * (size - extent * scale)
        ink = (235, 235, 225) if paper == "blackboard" else INKS[rng.integers(len(INKS))]
        pen = max(2, round(extent[1] * scale * rng.choice([0.012, 0.02, 0.04, 0.08])))
        for stroke in strokes:
            path = (np.asarray(stroke) - low) * scale + corner
            draw.line(path.ravel().tolist(), fill=ink, width=pen, joint="curve")

    y, x = np.ogrid[:height, :width]
    turn = rng.uniform(0, 2 * np.pi)
    along = (np.cos(turn) * (x / width - 0.5) + np.sin(turn) * (y / height - 0.5)).astype("f")
    shadow = 0.5 + 0.5 * np.tanh((along - rng.uniform(-0.3, 0.3)) / rng.uniform(0.01, 0.2))
    light = rng.uniform(0.7, 1) * (1 - rng.uniform(0, 0.5) * shadow)
    pixels = np.asarray(page.filter(ImageFilter.GaussianBlur(height / 1000))) * light[..., None]
    pixels += rng.standard_normal((height, width, 1), "f") * rng.uniform(1, 5)
    file = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=85)
    file.seek(0)
    return file


def cropped_scan(strokes, rng):
    """A PNG file that is cut to the ink, or nearly."""
    points = np.vstack(strokes)
    low, extent = points.min(axis=0), np.ptp(points, axis=0)
    span = rng.choice([40, 100, 250, 600])
    scale, pen = 2 * span / extent.max(), max(3, round(2 * span * rng.uniform(0.02, 0.12)))
    page = Image.new("L", tuple((extent * scale + 4 * pen + 40).astype(int).tolist()))
    for stroke in strokes:
        path = (np.asarray(stroke) - low) * scale + 2 * pen + 20
        ImageDraw.Draw(page).line(path.ravel().tolist(), fill=255, width=pen, joint="curve")
    box = np.array(page.getbbox()) + rng.choice([0, 0, 2, 6]) * np.array([-1, -1, 1, 1])
    cover = np.asarray(page.crop(tuple(box)).reduce(2)) / 255
    paper, ink = rng.uniform(200, 255), rng.uniform(0, 120)
    pixels = paper + (ink - paper) * cover + rng.normal(0, 2, cover.shape)
    file = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file, "PNG")
    file.seek(0)
    return file
