"""The lesson on checking a gradient."""

from pages.state.visitor import Visitor
from pages.views.lessons.lesson import Figures, Lesson, slide
from pages.widgets.form import Form
from softmax_core.lessons import gradients
from softmax_core.lessons.gradients import CHECK_STEPS, PASS_BELOW, gradient_check
from softmax_core.pictures import markup
from softmax_core.pictures.axes import Axis, fitted_axis
from softmax_core.pictures.charts import Series, chart
from softmax_core.pictures.numbers import lam_text
from softmax_core.pictures.png import GREY, TRAINING, VALIDATION


def lab(visitor: Visitor, form: Form) -> str:
    step = form.slider("h", "Nudge h", CHECK_STEPS, 1e-5, lam_text)
    buggy = form.switch("bug", "Plant the bug")
    result = gradient_check(step, buggy)
    ends = [(value, value) for value in (result.numeric.min(), result.numeric.max())]
    pairs = list(zip(result.numeric, result.analytic, strict=True))
    agreement = chart(
        [Series("Agreement", ends, GREY, "dashed"), Series("One weight", pairs, TRAINING, "dots")],
        fitted_axis("Numeric slope", result.numeric),
        fitted_axis("Slope by the formula", [*result.numeric, *result.analytic]),
        "The formula against the numeric slope",
        24,
    ) + markup.note("Where the two agree, a point lies on the dashed line.")
    errors = [(h, gradient_check(h, buggy).error) for h in CHECK_STEPS]
    by_step = chart(
        [
            Series("Error", errors, TRAINING),
            Series("Passes below", [(h, PASS_BELOW) for h in (1e-12, 1)], GREY, "dashed"),
            Series("Your h", [(step, result.error)], VALIDATION, "dots"),
        ],
        Axis("Nudge h", 1e-12, 1, True, lam_text),
        Axis("Relative error", 1e-12, 1, True, lam_text),
        "Error against the size of the nudge",
        24,
    ) + markup.note(
        "The bug's error swamps all others."
        if buggy
        else "Rounding spoils a tiny nudge, and curvature a large one."
    )
    verdict = "Passes" if result.error < PASS_BELOW else "Fails"
    figures = markup.figures({"Relative error": f"{result.error:.1e}", "Verdict": verdict})
    return form.row() + slide(figures + markup.beside(agreement, by_step))


def figures(visitor: Visitor) -> Figures:
    best = min(CHECK_STEPS, key=lambda h: gradient_check(h, False).error)
    return {
        "best": lam_text(best),
        "right": gradient_check(best, False).error,
        "wrong": gradient_check(best, True).error,
        "m": gradients.EXAMPLES,
        "n": gradients.FEATURES,
    }


LESSON = Lesson(lab, figures)
