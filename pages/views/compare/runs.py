"""The visitor's runs: their curves overlaid, their weights, and a table of them."""

from dataclasses import replace
from html import escape
from typing import Any

from pages.live.channel import Action, Slots
from pages.state.runs import Entry
from pages.state.visitor import Visitor
from pages.state.watch import Sight
from pages.views.compare.weight_rows import weight_rows
from pages.widgets.form import Form, button, named, pressed, row
from pages.widgets.playback import headline
from pages.widgets.text import FEATURES, SOLVERS, summary
from softmax_core.pictures import markup
from softmax_core.pictures.axes import fitted_axis, loss_axis, percent_axis
from softmax_core.pictures.charts import Series, chart
from softmax_core.pictures.curves import points_of
from softmax_core.pictures.numbers import lam_text, percent
from softmax_core.runs.settings import differences
from softmax_core.runs.split import split_sizes
from softmax_core.solvers.driver import SOFTMAX_SOLVERS

ALWAYS_SHOWN = ("lam", "parameterization", "solver", "iterations")
FIGURES = {
    "loss": "Loss J",
    "validation_loss": "Validation loss",
    "validation_accuracy": "Validation accuracy",
}
AGAINST = {"iteration": "Iteration", "seconds": "Seconds"}
RACES: dict[str, Any] = {"parameterization": ("full", "reference"), "solver": SOFTMAX_SOLVERS}


def _setting(sight: Sight, name: str) -> str:
    training, validation = split_sizes(sight.dataset, sight.settings)
    spelled = {
        "lam": lam_text(sight.settings.lam),
        "solver": SOLVERS[sight.settings.solver],
        "features": FEATURES[sight.settings.features],
        "data": sight.dataset.title,
        "training_size": f"{training:,}",
        "validation_size": f"{validation:,}",
    }
    return escape(spelled.get(name, str(getattr(sight.settings, name))))


def _results(sight: Sight) -> list[str]:
    if not (run := sight.run):
        return [escape(headline(sight)), *["–"] * 4]
    return [
        f"{run.outcome or sight.state} ({run.last.iteration:,})",
        f"{run.last.seconds:.2f}",
        f"{run.last.loss:.5g}",
        percent(run.last.validation_accuracy),
        percent(run.test_accuracy if run.outcome else None),
    ]


def _label(entry: Entry) -> str:
    return markup.dot_label(entry.colour, entry.name)


def _table(sights: dict[Entry, Sight], chosen: list[Entry]) -> str:
    """Settings on which the overlaid runs differ are highlighted."""
    differing = differences([entry.watch.settings for entry in chosen])
    names = list(dict.fromkeys([*ALWAYS_SHOWN, *differences([e.watch.settings for e in sights])]))

    def cell(entry: Entry, name: str) -> str:
        text = _setting(sights[entry], name)
        return f"<mark>{text}</mark>" if name in differing and entry in chosen else text

    rows = [
        [_label(entry), *(cell(entry, name) for name in names), *_results(sight)]
        for entry, sight in sights.items()
    ]
    titles = ["λ" if name == "lam" else name.replace("_", " ").capitalize() for name in names]
    header = ["Run", *titles, "Outcome (iteration)", "Seconds", "Loss J", "Validation", "Test"]
    return markup.table(header, rows, "Your runs")


def _overlay(sights: dict[Entry, Sight], chosen: list[Entry], form: Form) -> str:
    figure, against = (
        form.select("show", "Show", FIGURES),
        form.select("against", "Against", AGAINST),
    )
    series = [
        Series(
            f"{e.name}: {summary(run.settings)}",
            points_of(run.snapshots, figure, against),
            e.colour,
        )
        for e in chosen
        if (run := sights[e].run)
    ]
    xs, ys = ([point[i] for one in series for point in one.points] for i in (0, 1))
    title = FIGURES[figure]
    y = percent_axis(title, ys) if "accuracy" in figure else loss_axis(ys, f"{title} (log scale)")
    x = fitted_axis(AGAINST[against], [0, *xs])
    notice = (
        "An iteration costs more in some solvers than in others, so compare them by seconds too. "
        "The example's seconds are from another machine."
    )
    return chart(series, x, y, f"{title} of each chosen run", 14) + form.row(markup.note(notice))


def _hidden(visitor: Visitor) -> set[str]:
    return set(visitor.choices.get("_hidden", "").split())


def runs_view(visitor: Visitor, form: Form) -> Slots:
    sights = {entry: entry.watch.look() for entry in visitor.runs.entries}
    chosen = [entry for entry in sights if str(entry.number) not in _hidden(visitor)]
    chips = (
        f'<button class="button chip" {named("overlay", e.number)} {pressed(e in chosen)}>'
        f"{_label(e)}</button>"
        for e in sights
    )
    races = (
        button("race", "Race the parameterizations", "parameterization", kind="primary"),
        button("race", "Race the solvers", "solver", kind="primary"),
        markup.note("From zero, with your current run's other settings."),
    )
    runs = {_label(entry): run for entry in chosen if (run := sights[entry].run)}
    return {
        "views": form.row(*races),
        "overlaid": row(*chips),
        "weight-rows": weight_rows(runs, form),
        "overlay": _overlay(sights, chosen, form),
        "runs": _table(sights, chosen),
    }


def runs_actions(visitor: Visitor) -> dict[str, Action]:
    def race(name: str) -> None:
        settings = visitor.watch.settings
        started = visitor.train(*(replace(settings, **{name: value}) for value in RACES[name]))
        others = (str(entry.number) for entry in visitor.runs.entries if entry not in started)
        visitor.choose("_hidden", " ".join(others))

    def overlay(number: str) -> None:
        visitor.choose("_hidden", " ".join(_hidden(visitor) ^ {number}))

    return {"race": race, "overlay": overlay}
