import pytest
from playwright.sync_api import sync_playwright
from support import program


@pytest.fixture
def open_page(tmp_path):
    """Opens a file in Chromium. A script error, a dialog or any other request fails the test."""
    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program("chromium", "chromium-browser", "google-chrome")
        )

        def open_file(name, **options):
            def on_console(message):
                if message.type == "error":
                    faults.append(message.text)

            def on_request(request):
                if not request.url.endswith(name):
                    faults.append(request.url)

            page = browser.new_page(**options)
            for event in ("pageerror", "dialog"):
                page.on(event, lambda fault: faults.append(fault))
            page.on("console", on_console)
            page.on("request", on_request)
            page.goto((tmp_path / name).as_uri())
            return page

        yield open_file
        browser.close()
    assert not faults
