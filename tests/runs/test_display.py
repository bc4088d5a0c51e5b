from dataclasses import replace

import pytest

from softmax_core import Settings, built_in, train
from softmax_core.runs.shipped import opening_run
from softmax_core.runs.web_page import web_page


def test_a_run_displays_in_a_notebook_and_has_a_short_repr():
    run = opening_run()
    html = run._repr_html_()
    assert html.count("<img") == 10 and "<polyline" in html and f"{run.last.loss:.4f}" in html
    assert repr(run).startswith("<Run on MNIST (lam=0.0001): reached its") and len(repr(run)) < 120


def test_names_stay_text():
    dataset = replace(built_in("iris"), class_names=("<b>x", "y", "z"), title="<i>mine")
    run = train(dataset, Settings(iterations=3))
    for html in (run._repr_html_(), run.model._repr_html_(), web_page(run, dataset.title)):
        assert "&lt;b&gt;x" in html and "<b>x" not in html and "<i>mine" not in html


@pytest.mark.parametrize(
    "settings",
    [Settings(features="directions"), Settings(solver="gd", iterations=1000, lam=0)],
)
def test_a_web_page_stays_under_three_megabytes(settings):
    few = replace(
        built_in("mnist"),
        inputs=built_in("mnist").inputs[:600],
        labels=built_in("mnist").labels[:600],
    )
    run = train(few, settings)
    page = web_page(run, "A run")
    assert len(page.encode()) < 3_000_000 and page.count("<template") > 10
    assert '"Iteration 0"' in page and f'"Iteration {run.last.iteration:,}"' in page
