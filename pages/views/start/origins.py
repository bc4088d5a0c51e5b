"""Where the number that is pointed at came from: a picture, and its arithmetic."""

from collections.abc import Callable

import numpy as np

from pages.views.start.diagram import (
    change_picture,
    pixels_picture,
    signed_picture,
    weight_limit,
    weights_picture,
)
from pages.views.start.moment import Moment, percentage, three_digits, two_places
from pages.views.start.sketches import curve, magnified_pixels, magnified_weights, pictures, shares
from softmax_core.digits.features import SIDE
from softmax_core.lessons.one_digit import STEP_SIZE, Working
from softmax_core.pictures.weight_tiles import legend

Origin = tuple[str, str, str]  # a title, a picture and the arithmetic


def _sum(*parts: str) -> str:
    return f'<p class="arithmetic">{" ".join(parts)}</p>'


def _term(number: str, meaning: str) -> str:
    return f"<span>{number}<small>{meaning}</small></span>"


def _result(number: str, meaning: str) -> str:
    return _term(f"<b>{number}</b>", meaning)


def _pixel(moment: Moment, j: int) -> Origin:
    (row, column), now = divmod(j, SIDE), moment.now
    value, k = round(now.x[j], 2), int(now.scores.argmax())
    parts = [_term(f"{255 * now.x[j]:.0f}", "its ink"), "÷", _term("255", "full ink"), "="]
    parts.append(_result(two_places(value), "pixel"))
    if moment.shows("scores"):
        weight = round(now.W[k, j], 2)
        parts += ["<em>then</em> ×", _term(two_places(weight), f"{k}’s weight"), "="]
        parts.append(_term(three_digits(value * weight), f"to {k}’s score"))
    title = f"Close-up of row {row + 1}, column {column + 1}"
    return title, magnified_pixels(now.x, j), _sum(*parts)


def _weights(moment: Moment, k: int) -> Origin:
    picture = magnified_weights(weights_picture(k), moment.now.W[k], weight_limit())
    return f"Class {k}’s weights, learned from examples", picture, legend(weight_limit())


def _score(moment: Moment, k: int) -> Origin:
    now = moment.now
    products = signed_picture(now.W[k] * now.x, weight_limit(), "Each pixel times its weight")
    parts = {
        "pixels": pixels_picture(moment),
        "weights": weights_picture(k),
        "784 results": products,
    }
    text = _sum(
        _term(two_places(now.pros[k]), "all the red"),
        "−",
        _term(two_places(-now.cons[k]), "all the blue"),
        "−" if now.intercepts[k] < 0 else "+",
        _term(two_places(abs(now.intercepts[k])), "intercept"),
        "=",
        _result(two_places(now.scores[k]), "score"),
    )
    return f"The score of class {k}", pictures(parts, "×="), text


def _exp(moment: Moment, k: int) -> Origin:
    scores, exps = moment.now.scores, moment.now.exps
    across = np.linspace(min(scores.min(), -1), max(scores.max(), 1), 40)
    ends = two_places(across[0]), "score", two_places(across[-1])
    picture = curve(across, np.exp(across), [(scores[k], exps[k])], ends, "exp")
    score = two_places(scores[k])
    power = _term(f"2.718…<sup>{score}</sup>", "to the power of the score")
    text = _sum(f"exp({score})", "=", power, "=", _result(three_digits(exps[k]), "always positive"))
    return f"exp of the score of class {k}", picture, text


def _total(moment: Moment, _: int) -> Origin:
    terms = " + ".join(map(three_digits, moment.now.exps))
    text = f"<p>{terms} = <b>{two_places(moment.now.total)}</b>, to two decimal places.</p>"
    return "The sum of all ten", shares(moment.now.probabilities, None), text


def _division(working: Working, k: int) -> str:
    p = working.probabilities[k]
    return _sum(
        _term(three_digits(working.exps[k]), f"exp({two_places(working.scores[k])})"),
        "÷",
        _term(two_places(working.total), "sum of all ten"),
        f"= {three_digits(p)} =",
        _result(percentage(p), "probability"),
    )


def _probability(moment: Moment, k: int) -> Origin:
    picture = shares(moment.now.probabilities, k)
    return f"The probability of class {k}", picture, _division(moment.now, k)


def _loss_curve(dots: list[tuple[float, float]], whose: str) -> str:
    across = np.geomspace(min([0.02, *(p for p, _ in dots)]), 1, 60)
    return curve(across, -np.log(across), dots, ("0%", f"probability of {whose}", "100%"), "loss")


def _losses(truth: int, *workings: Working) -> tuple[str, str]:
    """The loss's curve with a dot for each, and the arithmetic of the last."""
    dots = [(working.probabilities[truth], working.loss(truth)) for working in workings]
    p, loss = dots[-1]
    logarithm = _term(f"−ln({three_digits(p)})", f"{percentage(p)} for class {truth}")
    text = _sum(logarithm, "=", _result(two_places(loss), "loss"), "<em>(ln undoes exp)</em>")
    return _loss_curve(dots, f"class {truth}"), text


def _loss(moment: Moment, _: int) -> Origin:
    if moment.truth is None:
        text = "<p>To find your place on this hill, choose above which digit it really is.</p>"
        return "The loss needs your answer", _loss_curve([], "the true class"), text
    return f"The loss, if it really is {moment.truth}", *_losses(moment.truth, moment.now)


def _new_loss(moment: Moment, _: int) -> Origin:
    assert moment.truth is not None
    before, after = (two_places(each.loss(moment.truth)) for each in (moment.now, moment.after))
    title = f"One step takes the loss from {before} to {after}"
    if before == after:
        title = f"One step leaves the loss at about {after}"
    return title, *_losses(moment.truth, moment.now, moment.after)


def _change(moment: Moment, k: int) -> Origin:
    wanted, p = int(k == moment.truth), moment.now.probabilities[k]
    amount = three_digits(STEP_SIZE * (wanted - p))
    parts = {
        "pixels": pixels_picture(moment),
        "change (colours boosted)": change_picture(moment, k),
    }
    text = _sum(
        _term(f"{STEP_SIZE}", "step size"),
        "× (",
        _term(str(wanted), "should get"),
        "−",
        _term(three_digits(p), "got"),
        ") =",
        _result(amount, "per full pixel"),
    )
    return f"The change in the weights of class {k}", pictures(parts, [f"× {amount} ="]), text


def _after(moment: Moment, k: int) -> Origin:
    before, after = (two_places(each.scores[k]) for each in (moment.now, moment.after))
    new = signed_picture(moment.after.W[k], weight_limit(), "The new weights")
    parts = {"weights": weights_picture(k), "change": change_picture(moment, k), "new weights": new}
    title = f"Class {k}’s score was {before}, and is now {after}"
    return title, pictures(parts, "+="), _division(moment.after, k)


ORIGINS: dict[str, Callable[[Moment, int], Origin]] = {
    "pixel": _pixel,
    "weights": _weights,
    "score": _score,
    "exp": _exp,
    "sum": _total,
    "probability": _probability,
    "loss": _loss,
    "change": _change,
    "after": _after,
    "new_loss": _new_loss,
}


def origin(moment: Moment) -> str:
    title, picture, text = ORIGINS[moment.spot.kind](moment, moment.spot.k)
    thing = {"pixels": "pixel", "weights": "class"}.get(moment.stage, "number")
    return (
        f'<div class="origin"><header><b>{title}</b> '
        f"<small>Point at any {thing}, or tap it</small></header>"
        f'<div class="sketch">{picture}</div>{text}</div>'
    )
