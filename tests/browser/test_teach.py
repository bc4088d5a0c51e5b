import io
import re

from playwright.sync_api import expect

from softmax_core import load_model
from tests.browser.harness import button, downloaded, draw, go_to, prediction, status
from tests.pages.test_teach_scene import OTHER_ZIGZAG, ZIGZAG


def test_a_new_symbol_survives_a_reload_and_trains_from_its_zip(visit):
    page = visit("teach")
    expect(prediction(page)).to_have_text(re.compile("^heart"))
    button(page, "New class").click()
    page.get_by_label("Name of class 4").fill("Z/z")
    draw(page, [ZIGZAG])
    page.locator('.symbol-bar[name="add-3"]').click()
    expect(page.get_by_alt_text("Weights of Z/z")).to_be_visible()
    page.reload()
    expect(page.get_by_alt_text("Weights of Z/z")).to_be_visible()
    draw(page, [OTHER_ZIGZAG], lift=False)
    expect(prediction(page)).to_have_text(re.compile("^Z/z"))
    page.mouse.up()
    taught, examples = downloaded(page, "Model (.npz)"), downloaded(page, "Examples (.zip)")

    go_to(page, "Your data")
    file = {"name": "symbols.zip", "mimeType": "application/zip", "buffer": examples}
    page.locator("input[type=file]").first.set_input_files(file)
    expect(page.get_by_text("Z/z")).to_be_visible()
    button(page, "Use this data").click()
    expect(status(page)).to_contain_text(re.compile("converged", re.IGNORECASE))
    page.get_by_text("Download this run").click()
    for content in (taught, downloaded(page, "Model (.npz)")):
        model = load_model(io.BytesIO(content))
        assert model.class_names[model.read_strokes([OTHER_ZIGZAG]).argmax()] == "Z/z"
    go_to(page, "Inspect")
    expect(page.get_by_alt_text("Mean image of class Z/z")).to_be_visible()
