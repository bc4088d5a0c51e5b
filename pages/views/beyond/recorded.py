"""The ladder on all of MNIST, as recorded by `benchmarks/ladder.py`."""

import json

from pages.live.channel import Slots
from pages.state.visitor import Visitor
from pages.widgets.form import Form
from softmax_core.assets import asset
from softmax_core.ladder.rungs import RUNGS
from softmax_core.pictures import markup
from softmax_core.pictures.axes import Axis
from softmax_core.pictures.charts import Series, chart
from softmax_core.pictures.numbers import percent
from softmax_core.pictures.png import class_colour

COLUMNS = ["Model", "Test error", "Training", "Prediction", "Size"]


def rung_cells(
    name: str, error: float, training_seconds: float, prediction_seconds: float, megabytes: float
) -> list[str]:
    label = markup.class_label(RUNGS.index(name), name)
    return [
        label,
        percent(error),
        f"{training_seconds:,.1f} s",
        f"{prediction_seconds:,.2f} s",
        f"{megabytes:,.2f} MB",
    ]


def recorded(visitor: Visitor, form: Form) -> Slots:
    results = json.loads(asset("ladder.json").read_text("utf-8"))
    series = [
        Series(name, [(rung["training_seconds"], rung["error"])], class_colour(k), "named")
        for k, (name, rung) in enumerate(zip(RUNGS, results["rungs"], strict=True))
    ]
    x = Axis("Training time in seconds (log scale)", 0.01, 1000, True)
    y = Axis("Test error (log scale)", 0.003, 0.1, True, lambda error: f"{100 * error:g}%")
    plot = chart(series, x, y, "Test error against training time, for every model", 36)
    notice = "Lower and further left is better. Better features bring softmax's error down."
    table = markup.table(COLUMNS, [rung_cells(**r) for r in results["rungs"]], "Recorded results")
    origin = (
        f"Recorded, not run just now, on {results['hardware'].partition(', OpenBLAS')[0]}. Every "
        "model trains on all of MNIST's training digits. Prediction is for all its test digits."
    )
    parts = plot + markup.note(notice), table + markup.note(origin)
    return {"view": markup.beside(*parts, shares=(6, 5))}
