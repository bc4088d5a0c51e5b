import io
import re

from playwright.sync_api import expect

from softmax_core import load_model
from tests.browser.harness import button, choose, downloaded, go_to, status
from tests.data.test_picture_folders import folders

CLASSES = ["=1+1", "<b>x</b>", "![a](http://127.0.0.2/b)"]
TABLE = "\n".join(
    [
        "id;<img src=x>;:smile:;kind",
        *(f"{i};{i % 3},{i % 7};{'ab'[i % 2]};{CLASSES[i % 3]}" for i in range(90)),
    ]
)


def upload(page, content, name="mine.csv", which=0):
    content = content.encode() if isinstance(content, str) else content
    page.locator("input[type=file]").nth(which).set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": content}
    )


def test_a_table_goes_in_and_its_results_come_out(visit):
    page = visit("data")
    expect(page.get_by_text("sepal length")).to_be_visible()
    upload(page, TABLE)
    expect(page.get_by_text("Left out as ID-like: “id”")).to_be_visible()
    button(page, "Use this data").click()
    expect(status(page)).to_contain_text(re.compile("Finished: converged.*mine.csv"))
    for name in [*CLASSES, "<img src=x>", ":smile: = a"]:
        expect(page.get_by_role("table")).to_contain_text(name)
    link = page.url.split("/")[-1]

    go_to(page, "Inspect")
    choose(page, "Confusion matrix")
    expect(page.get_by_role("table").first).to_contain_text("<b>x</b>")
    go_to(page, "Compare")
    expect(page.locator(".st-key-sweep-weights")).to_contain_text("<img src=x>")
    go_to(page, "Draw")
    expect(page.get_by_text("Draw a digit")).to_be_visible()

    go_to(page, "Your data")
    expect(page.get_by_text("Label column")).to_be_visible()
    upload(page, b"\0\1\2" * 99, "broken.csv")
    expect(page.get_by_text("not a CSV")).to_be_visible()
    expect(page.get_by_role("table")).to_contain_text("<b>x</b>")
    go_to(page, "Train")
    page.get_by_text("Download this run").click()
    model = downloaded(page, "Model (.npz)")
    assert set(load_model(io.BytesIO(model)).class_names) == set(CLASSES)
    assert b"read_dataset(sources=['mine.csv']" in downloaded(page, "Python script")
    go_to(page, "Your data")
    choose(page, "Predict")
    expect(page.get_by_text("Open a saved model")).to_be_visible()
    upload(page, model, "model.npz")
    expect(page.get_by_text("Opened a model")).to_contain_text("<b>x</b>")
    upload(page, model[:99], "cut.npz")
    expect(page.get_by_text("damaged")).to_be_visible()
    expect(page.get_by_text("for the opened model to predict")).to_have_count(1)
    upload(page, "<img src=x>,:smile:\n0.3,a\n1.3,b\n", which=1)
    expect(page.get_by_role("table")).to_contain_text(re.compile(r"Prediction.*<b>x</b>.*%"))
    rows = downloaded(page, "Predictions (CSV)").decode().splitlines()
    assert rows[1].startswith("1,'=1+1,") and rows[2].startswith("2,<b>x</b>,")

    stranger = visit(link)
    expect(stranger.get_by_text("Upload that file")).to_be_visible()
    expect(status(stranger)).to_have_count(0)
    go_to(stranger, "Upload the file")
    upload(stranger, TABLE)
    expect(stranger.get_by_text("Label column")).to_be_visible()
    button(stranger, "Use this data").click()
    expect(status(stranger)).to_contain_text("Finished")
    assert stranger.url.endswith(link)


def test_guesses_can_be_changed_and_files_replaced(visit):
    page = visit("data")
    upload(page, b"", "empty.csv")
    expect(page.get_by_text("This file is empty")).to_be_visible()
    upload(page, "mass;kind\n" + "1,125;a\n2,250;b\n" * 9, 'the "best".csv')
    expect(page.get_by_text('the "best".csv')).to_be_visible()
    expect(button(page, "Use this data")).to_be_disabled()
    page.get_by_role("combobox", name="Decimal mark").click()
    page.get_by_role("option", name="Comma").click()
    expect(page.get_by_role("table")).to_contain_text(re.compile("Label: kind.*1.125"))
    button(page, "Remove").click()
    expect(page.get_by_text("sepal length")).to_be_visible()

    upload(page, folders(2, 1).getvalue(), "symbols.zip")
    expect(page.get_by_alt_text("A training image")).to_have_count(2)
    page.wait_for_function("JSON.stringify(sessionStorage).includes('symbols.zip')")
    page.reload()
    expect(page.get_by_text("could not be restored: symbols.zip")).to_be_visible()
    upload(page, folders(2, 1).getvalue(), "symbols.zip")
    expect(page.get_by_alt_text("A training image")).to_have_count(2)
    button(page, "Use this data").click()
    expect(status(page)).to_contain_text("Finished")
    go_to(page, "Inspect")
    choose(page, "Confusion matrix")
    expect(page.get_by_role("table").first).to_contain_text("星1")
