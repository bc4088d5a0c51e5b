"""Line and scatter charts in one style."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import streamlit as st

from softmax_core.pictures.png import PENALTY, TRAINING, VALIDATION
from softmax_core.runs.run import Run

Spec = dict[str, Any]


def axis(name: str, *, log: bool = False, gap: int = 26, **more: Any) -> Spec:
    kind = "log" if log else "value"
    return {
        "type": kind,
        "name": name,
        "nameLocation": "middle",
        "nameGap": gap,
        "scale": True,
        **more,
    }


def y_axis(name: str, **more: Any) -> Spec:
    return axis(name, gap=48, **more)


def loss_axis(losses: Iterable[float], name: str = "Loss (log scale)") -> Spec:
    """Its ends move only when a curve reaches them, so that it holds still during training."""
    logs = [math.log10(max(loss, 1e-12)) for loss in losses]
    top = 10 ** math.floor(max(logs))
    highest = next(top * factor for factor in (3, 10) if top * factor >= 10 ** max(logs))
    return y_axis(
        name,
        log=True,
        min=10 ** math.floor(min(*logs, -0.1)),
        max=float(f"{highest:g}"),
        minorSplitLine={"show": True, "lineStyle": {"color": "#8882"}},
    )


PERCENT: Spec = {"axisLabel": {"formatter": "percent"}}
POWERS: Spec = {"axisLabel": {"formatter": "%.0e"}}


def line(
    name: str,
    points: Iterable[Sequence[float]],
    colour: str,
    *,
    dashed: bool = False,
    dots: bool = False,
    **more: Any,
) -> Spec:
    return {
        "type": "line",
        "name": name,
        "data": [[float(f"{value:.6g}") for value in point] for point in points],
        "color": colour,
        "showSymbol": dots,
        "symbol": "circle",
        "symbolSize": 9,
        "lineStyle": {"width": 2.5, "type": "dashed" if dashed else "solid"},
        **more,
    }


def marker(x: float, label: str) -> Spec:
    """Pass its items to `line`, for a labelled vertical rule."""
    return {
        "markLine": {
            "silent": True,
            "precision": 12,
            "symbol": "none",
            "label": {"formatter": label},
            "data": [{"xAxis": x}],
        }
    }


def chart(
    series: list[Spec],
    x: Spec | list[Spec],
    y: Spec | list[Spec],
    alt: str,
    key: str,
    height: int = 340,
    on_select: Any = "ignore",
    **more: Any,
) -> None:
    spec = {
        "animation": False,
        "legend": {"top": 0, "type": "scroll", "itemWidth": 22},
        "tooltip": {"trigger": "axis", "confine": True},
        "grid": {"left": 6, "right": 16, "top": 44, "bottom": 4},
        "xAxis": x,
        "yAxis": y,
        "series": series,
        **more,
    }
    st.echarts_chart(spec, key=key, height=height, alt=alt, on_select=on_select)


def run_chart(shown: Run, last_iteration: int, height: int = 430) -> None:
    """Loss above accuracy, on one iteration axis."""

    def points(figure: str) -> list[tuple[int, float]]:
        values = ((snapshot.iteration, getattr(snapshot, figure)) for snapshot in shown.snapshots)
        return [(iteration, value) for iteration, value in values if value is not None]

    below: Spec = {"xAxisIndex": 1, "yAxisIndex": 1, "tooltip": {"valueFormatter": "percent"}}
    band: Spec = {"stack": "J", "areaStyle": {"opacity": 0.3}, "lineStyle": {"width": 1.5}}
    series = [
        line("Training", points("data_loss"), TRAINING, stack="J"),
        line("Penalty, on top", points("penalty"), PENALTY, **band),
        line("Training", points("accuracy"), TRAINING, **below),
    ]
    if validation := points("validation_loss"):
        series += [
            line("Validation", validation, VALIDATION, dashed=True),
            line("Validation", points("validation_accuracy"), VALIDATION, dashed=True, **below),
        ]
    losses = [loss for _, loss in points("data_loss") + points("loss") + validation]
    best = max(accuracy for _, accuracy in points("accuracy"))
    span: Spec = {"min": 0, "max": last_iteration, "minInterval": 1}
    floor = 0.8 if best > 0.85 else 0
    chart(
        series,
        [axis("", axisLabel={"show": False}, **span), axis("Iteration", gridIndex=1, **span)],
        [
            loss_axis(losses),
            y_axis("Accuracy", gridIndex=1, min=floor, max=1, interval=(1 - floor) / 2, **PERCENT),
        ],
        f"Loss and accuracy up to iteration {shown.last.iteration}",
        "run-chart",
        height,
        grid=[
            {"left": 66, "right": 16, "top": 32, "bottom": "40%"},
            {"left": 66, "right": 16, "top": "65%", "bottom": 44},
        ],
        axisPointer={"link": [{"xAxisIndex": "all"}]},
    )
