"""Each class's weights beside its mean image, and the difference between two classes."""

from html import escape

from pages.widgets.form import Form
from softmax_core.pictures import markup
from softmax_core.pictures.weight_tiles import heat_map, legend, signed
from softmax_core.runs.run import Run


def _difference(run: Run, form: Form) -> str:
    names = dict(enumerate(run.dataset.class_names))
    first, second = (
        form.select("of", "Difference of", names, 0),
        form.select("and", "and", names, 1),
    )
    difference = (run.model.W[first] - run.model.W[second])[None]
    a, b = escape(names[first]), escape(names[second])
    if run.model.feature_names:
        view = heat_map(difference, [f"{a} − {b}"], run.model.feature_names)
    else:
        images, limit = signed(difference, ["The difference between two classes' weights"])
        view = markup.tiles(images, [f"{a} − {b}"], 1, "single")
        view += legend(limit, f"for {b}", f"for {a}")
    notice = markup.note("Only differences between classes' weights decide an answer.")
    return form.row() + view + notice


def weights(run: Run, form: Form) -> str:
    names, means = run.dataset.class_names, run.class_means
    if means is None:
        notice = "Numbers are standardised: a weight is the change in score per standard deviation."
        every = run.weights_html() + markup.note(notice)
        return markup.beside(every, _difference(run, form), shares=(3, 2))
    images, limit = signed(run.model.W, (f"Weights of class {name}" for name in names), means)
    pairs = [
        f'<div class="pair">{image}{markup.ink(mean, f"Mean image of class {name}")}</div>'
        for image, mean, name in zip(images, means, names, strict=True)
    ]
    notice = (
        "Each class's weights, beside its mean image. "
        "Weights mark what sets a class apart, not what it looks like."
    )
    every = markup.tiles(pairs, markup.class_labels(names), 4, "pairs") + legend(limit)
    return markup.beside(every + markup.note(notice), _difference(run, form), shares=(4, 1.25))
