"""What Train shows for its controls: the run, or the optimum that it would reach."""

from dataclasses import dataclass
from html import escape

from pages.live.channel import FAILED, Slots, Values
from pages.state.visitor import Visitor
from pages.state.watch import Sight
from pages.widgets.form import switch
from pages.widgets.playback import queue_place
from softmax_core.pictures import markup
from softmax_core.pictures.curves import curves, run_figures
from softmax_core.pictures.numbers import lam_text
from softmax_core.runs.path import KNOTS, LAMS
from softmax_core.runs.run import Run
from softmax_core.runs.settings import Settings
from softmax_core.solvers.judge import UNFINISHED

CHANGED = "These belong to other settings: press Train."


@dataclass(frozen=True)
class Results:
    run: Run | None
    caption: str
    is_optimum: bool = False
    is_stale: bool = False


def results(visitor: Visitor, settings: Settings, sight: Sight, exploring: bool) -> Results:
    dataset = visitor.dataset(settings.data)
    if not (dataset and exploring):
        if settings != sight.settings:
            return Results(sight.shown, CHANGED, is_stale=True)
        return Results(sight.shown, f"What the model has learned by iteration {sight.iteration:,}")
    if not LAMS[0] <= settings.lam <= LAMS[-1]:
        reach = f"{lam_text(LAMS[0])} to {lam_text(LAMS[-1])}"
        return Results(sight.shown, f"For λ outside {reach}, press Train.", is_stale=True)
    try:
        progress = visitor.path(dataset, settings).look()
    except ValueError as problem:
        return Results(sight.shown, str(problem), is_stale=True)
    if progress.state == "done" and progress.value:
        caption = f"Where training ends up at λ = {lam_text(settings.lam)}"
        return Results(progress.value.at(settings.lam), caption, is_optimum=True)
    fitted = len(progress.value.runs) if progress.value else 0
    doing = (
        queue_place(progress.ahead)
        if progress.ahead
        else f"Fitting every λ: {fitted} of {len(KNOTS)}"
    )
    captions = {"working": f"{doing}. Wait, or press Train.", "stopped": CHANGED, "failed": FAILED}
    return Results(sight.shown, captions[progress.state], is_stale=True)


def is_centred(run: Run, values: Values) -> bool:
    return run.settings.parameterization == "reference" and values.get("centre") == "true"


def _dimmed(html: str, is_stale: bool, label: str = "") -> str:
    badge = f'<b class="badge">{label}</b>' * bool(is_stale and label)
    return f'<div class="{"stale" * is_stale}">{html}</div>{badge}'


def _curves_note(run: Run) -> str:
    if run.advice and run.advice != UNFINISHED:  # which the status says already
        return run.advice
    return (
        "The loss falls as the model learns. If validation parts from training, it is overfitting."
    )


def _weights_note(run: Run) -> str:
    if run.settings.lam == 0:
        return (
            "With λ = 0, data that is even partly separable, as MNIST is, has no finite optimum: "
            "the weights keep growing."
        )
    if run.features in ("directions", "shapes"):
        return "Thick red strokes count for a class, thin blue ones against it. Grey is its mean."
    if run.dataset.has_images:
        kind = "digit" if run.dataset.digits else "class"
        return f"One picture of weights per {kind}: ink on red counts for it, and on blue against."
    return "Red features raise a class's score, and blue ones lower it."


def _weights(run: Run, values: Values) -> str:
    captions, centre = markup.class_labels(run.dataset.class_names), is_centred(run, values)
    if run.settings.parameterization == "reference" and not centre:
        captions[-1] += ", pinned at 0"
    return (run.centred() if centre else run).weights_html(captions)


def results_slots(visitor: Visitor, shown: Results, sight: Sight, values: Values) -> Slots:
    chart = numbers = weights = below = ""
    if so_far := sight.shown:
        previous = visitor.runs.previous and visitor.runs.previous.watch.look().run
        ghost = previous.snapshots if previous and previous.dataset is sight.dataset else ()
        is_other = shown.is_optimum or shown.is_stale
        chart = _dimmed(
            curves(
                so_far.snapshots,
                sight.last_iteration,
                ghost,
                readable=not (sight.moving or is_other),
            )
            + markup.note(_curves_note(so_far)),
            is_other,
            "To see the way there, press Train"
            if shown.is_optimum
            else "For the new settings, press Train",
        )
    if run := shown.run:
        is_tested = run.outcome and not shown.is_optimum
        numbers = run_figures(run.last, run.test_accuracy if is_tested else None)
        weights, below = _weights(run, values), markup.note(_weights_note(run))
        if run.settings.parameterization == "reference":
            below += switch("centre", "Centre the weights", is_centred(run, values))
    caption = f'<p class="caption {"lively" * (shown.is_optimum or shown.is_stale)}">'
    return {
        "run-chart": chart,
        "run-figures": f"{caption}{escape(shown.caption)}</p>{_dimmed(numbers, shown.is_stale)}",
        "weights": _dimmed(weights, shown.is_stale) + f'<div class="below">{below}</div>',
    }
