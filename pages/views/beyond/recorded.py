"""The ladder on all of MNIST, as recorded by `benchmarks/ladder.py`."""

import json

import streamlit as st

from pages.widgets import charts, markup
from pages.widgets.text import percent
from softmax_core.assets import asset
from softmax_core.ladder.rungs import RUNGS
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


def recorded() -> None:
    results = json.loads(asset("ladder.json").read_text("utf-8"))
    plot, table = st.columns([6, 5], gap="large")
    with plot:
        series = [
            charts.line(
                rung["name"],
                [(rung["training_seconds"], rung["error"])],
                class_colour(RUNGS.index(rung["name"])),
                type="scatter",
                symbolSize=16,
                label={
                    "show": True,
                    "formatter": "{a}",
                    "position": "bottom" if rung["name"] in ("Hidden layer", "LeNet-5") else "top",
                    "color": "inherit",
                    "fontSize": 13,
                    "fontWeight": "bold",
                },
            )
            for rung in results["rungs"]
        ]
        x = charts.axis("Training time in seconds (log scale)", log=True, min=0.01)
        y = charts.y_axis("Test error (log scale)", log=True, min=0.003, max=0.1, **charts.PERCENT)
        charts.chart(
            series,
            x,
            y,
            "Test error against training time, for every model",
            "ladder",
            500,
            legend={"show": False},
            tooltip={},
        )
    with table:
        st.html(
            markup.table(
                COLUMNS, [rung_cells(**rung) for rung in results["rungs"]], "Recorded results"
            )
        )
        notice = "Lower and further left is better. Softmax climbs when given better features."
        origin = (
            f"Recorded, not run just now, on {results['hardware']}. Every model trains on all of "
            "MNIST's training digits. Prediction is for all its test digits."
        )
        st.html(markup.note(notice) + markup.note(origin))
