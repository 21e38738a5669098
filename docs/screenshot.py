"""Remake docs/report.png from the bundled example: python docs/screenshot.py"""

import io
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import crisisbrief
from crisisbrief.read import EXAMPLE, EXAMPLE_ZONE

html = crisisbrief.report(EXAMPLE, timezone=EXAMPLE_ZONE).render("html").decode()
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    tab = browser.new_page(viewport={"width": 1366, "height": 1290}, device_scale_factor=1.25)
    tab.set_content(html)
    picture = Image.open(io.BytesIO(tab.screenshot())).convert("RGB")
picture.quantize(256).save(Path(__file__).with_name("report.png"), optimize=True)
