import pytest
from playwright.sync_api import sync_playwright
from support import program


@pytest.fixture
def open_page(tmp_path):
    """Opens a file in Chromium. A script error, a dialog or a request for anything else fails the test."""
    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program("chromium", "chromium-browser", "google-chrome")
        )

        def open_file(name, **options):
            page = browser.new_page(**options)
            for event in ("pageerror", "dialog"):
                page.on(event, lambda fault: faults.append(fault))
            page.on(
                "console", lambda message: message.type == "error" and faults.append(message.text)
            )
            page.on(
                "request", lambda request: request.url.endswith(name) or faults.append(request.url)
            )
            page.goto((tmp_path / name).as_uri())
            return page

        yield open_file
        browser.close()
    assert not faults
