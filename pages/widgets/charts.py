"""Line and scatter charts in one style."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import streamlit as st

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


def loss_range(losses: Iterable[float]) -> tuple[float, float]:
    """Its ends move only when a curve reaches them, so that it holds still during training."""
    logs = [math.log10(max(loss, 1e-12)) for loss in losses]
    top = 10 ** math.floor(max(logs))
    highest = next(top * factor for factor in (3, 10) if top * factor >= 10 ** max(logs))
    return 10 ** math.floor(min(*logs, -0.1)), float(f"{highest:g}")


def loss_axis(losses: Iterable[float], name: str = "Loss (log scale)") -> Spec:
    low, high = loss_range(losses)
    lines = {"show": True, "lineStyle": {"color": "#8882"}}
    return y_axis(name, log=True, min=low, max=high, minorSplitLine=lines)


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
    x: Spec,
    y: Spec,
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
