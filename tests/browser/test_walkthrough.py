from playwright.sync_api import expect

from tests.browser import harness


def test_a_beginner_draws_points_and_walks_to_the_end(visit):
    page = visit("lessons?lesson=start&stage=probabilities")
    origin = page.locator(".origin")
    expect(origin).to_contain_text("The probability of class 3")

    harness.draw(page, [[(70, 60), (210, 60), (130, 230)]], lift=False)
    expect(origin).to_contain_text("The probability of class 7")
    page.mouse.up()
    expect(page.locator("canvas[data-strokes]")).not_to_have_attribute("data-strokes", "[]")
    page.locator('[value="score 2"]').hover()
    expect(origin).to_contain_text("The score of class 2")
    expect(page.locator(".cell.source")).to_have_attribute("value", "weights 2")

    harness.button(page, "Go on").click()
    page.locator('[name="digit"][value="1"]').click()
    harness.button(page, "Go on").click()
    expect(origin).to_contain_text("One step takes the loss from")
    expect(origin).to_be_in_viewport(ratio=1)
    page.wait_for_url("**stage=step**")
    harness.go_to(page, "Go on to the lessons")
    page.wait_for_url("**lesson=scores")
