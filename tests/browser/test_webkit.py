"""Classrooms are full of iPads, and their browsers are all WebKit."""

import os
import shutil
import subprocess

import pytest
from selenium.webdriver import ActionChains, WebKitGTK, WebKitGTKService
from selenium.webdriver.common.by import By

from tests.browser.programs import require, running
from tests.drawings import DRAWINGS
from tests.waiting import wait_until


@pytest.fixture
def webkit(tmp_path):
    require("Xvfb", "WebKitWebDriver")
    screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1366x1024x24"]
    with running(screen, stdout=subprocess.PIPE, text=True) as xvfb:
        display = f":{xvfb.stdout.readline().strip()}"
        environment = os.environ | {"DISPLAY": display, "HOME": str(tmp_path)}
        # Given the driver's path, Selenium downloads nothing.
        service = WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
        with WebKitGTK(service=service) as driver:
            driver.set_window_size(1180, 900)
            driver.implicitly_wait(20)
            yield driver


def text_of(driver, key):
    script = "return document.querySelector(arguments[0])?.innerText ?? ''"
    return driver.execute_script(script, f".st-key-{key}").strip()


def test_train_and_draw_in_webkit(webkit, app):
    webkit.get(f"{app.url}/?solver=gd&iterations=30&training_size=2000")
    wait_until(lambda: "Finished" in text_of(webkit, "run-status"))
    webkit.find_element(By.XPATH, "//button[.//text()='Train']").click()
    wait_until(lambda: "Finished" not in text_of(webkit, "run-status"))
    wait_until(lambda: "Finished" in text_of(webkit, "run-status"))

    webkit.get(f"{app.url}/draw")
    wait_until(lambda: text_of(webkit, "prediction"))
    pad = webkit.find_element(By.CSS_SELECTOR, ".st-key-canvas canvas")
    box, zoom = pad.rect, pad.rect["height"] / float(pad.get_attribute("data-height"))
    first, *rest = [(box["x"] + zoom * x, box["y"] + zoom * y) for x, y in DRAWINGS[3][0]]
    pen = ActionChains(webkit, duration=0)
    pointer = pen.w3c_actions.pointer_action
    pointer.move_to_location(*first).pointer_down()
    for point in rest:
        pointer.move_to_location(*point)
    pen.perform()
    wait_until(lambda: text_of(webkit, "prediction").startswith("3"))  # with the pen still down
