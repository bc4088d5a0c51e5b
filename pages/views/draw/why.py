"""Why this answer: a scene of its own, which waits while the pen is down."""

from pages.live.channel import Scene, Slots, Values
from pages.state.visitor import Visitor
from pages.views.draw.reading import (
    NOT_SURE,
    NamedModel,
    digit_read,
    is_on,
    second_model,
    second_model_pace,
    see,
)
from pages.widgets.explanation import HATCHING, arithmetic, evidence
from pages.widgets.form import Form
from softmax_core.data.mnist import mnist
from softmax_core.digits.ink import Ink
from softmax_core.models.model import Model, load_model
from softmax_core.pictures import markup
from softmax_core.pictures.weight_tiles import legend, signed

PLACES = ("1st", "2nd", "3rd", "4th", "5th", "6th")
TITLES = {"pixels": "Pixels × weights", "edges": "Edges × weights", "own": "Your model"}


def why_scene(visitor: Visitor) -> Scene:
    slots: Slots = {}

    def paint(values: Values) -> Slots:
        if is_on(values, "stand"):
            return {}
        if "_stroke" not in values or not slots:
            slots["why"] = _why(visitor, values)
        return dict(slots)

    return Scene(paint, pace=lambda: second_model_pace(visitor))


def _models(visitor: Visitor) -> dict[str, NamedModel]:
    """The visitor's own takes the pixel model's place if it is one. A network has no such sums."""
    models = {
        "pixels": NamedModel(load_model("pixels"), "Pixel model", ""),
        "edges": NamedModel(visitor.slate.model, "Handwriting model", ""),
    }
    own = second_model(visitor)
    if own.model is not models["pixels"].model and not own.model.hidden:
        models["pixels" if own.model.features == "pixels" else "own"] = own
    return models


def _why(visitor: Visitor, values: Values) -> str:
    form, models, best = Form(values), _models(visitor), visitor.slate.model
    model, name, about = models[form.segments("model", "Model", {k: TITLES[k] for k in models})]
    subject = f"{name} ({about})" if about else f"The {name.lower()}"
    if digits := see(visitor.slate.drawing, values).digits:
        places = dict(enumerate(PLACES[: len(digits)]))
        digit = digits[form.segments("_digit", "Digit", places) if len(digits) > 1 else 0]
        rivals = {-1: "Against the runner-up"} | {k: f"Against {k}" for k in range(len(model.W))}
        rival = form.select("against", "Evidence for the winner", rivals)
        view = _whose_answer(model, best, digit, subject)
        view += evidence(model, digit, None if rival < 0 else rival)
        if form.switch("sums", "All ten sums"):
            view += arithmetic(model, digit)
    else:
        view = _weights(model, subject)
    hatching = HATCHING * (model.features in ("directions", "shapes"))
    return f"<header><h3>Why this answer</h3>{form.row()}</header>{view}{hatching}"


def _whose_answer(model: Model, best: Model, digit: Ink, subject: str) -> str:
    """Says how the sums below relate to the main answer, which may be another model's."""
    shares, p = best.shares(digit)[0], model.predict_proba(digit)[0]
    answer, pick = digit_read(shares), str(p.argmax())
    if model is best:
        text = f"{subject} gave the main answer. It looks at which way the ink’s edges run"
        text += ", and at the line that your pen took." if digit.paths.any() else "."
        if shares[-1] >= 0.005:
            text += f" These sums compare digits alone; “not a digit” takes {shares[-1]:.0%}."
        return markup.note(text)
    text = f"{subject} gives {pick} a share of {p.max():.0%}"
    if pick == answer:
        return markup.note(f"{text}. It agrees with the main answer, which comes from edges.")
    main = f"“{NOT_SURE}”" if answer == "?" else answer
    text += f", but the main answer is {main}. These sums explain the {pick}."
    text += f" For the main answer, choose {TITLES['edges']}."
    return f'<div class="differs">{markup.note(text)}</div>'


def _weights(model: Model, subject: str) -> str:
    names = model.class_names
    pictures, limit = signed(model.W, (f"Weights of {n}" for n in names), mnist().class_means)
    text = f"{subject} has these weights. Your ink is multiplied by each, and the largest sum wins."
    return (
        markup.note(text) + markup.tiles(pictures, markup.class_labels(names), 10) + legend(limit)
    )
