"""One self-contained HTML page.

Users' text reaches it only as JSON, which the scripts set as text.
"""

import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any

from vocabtool.files.output import output_file

ASSETS = Path(__file__).with_name("assets")
LONGEST_WORD = 60
LONGEST_LINE = 600  # of a summary


def write_page(path: Path, name: str, title: str, data: dict[str, Any]) -> None:
    """`name` picks the body and the script in `assets`."""
    style = _asset("page.css")
    body = _asset(f"{name}.html")
    script = "\n".join(['"use strict";', _asset("page.js"), _asset(f"{name}.js")])
    # The browser runs this one script, and loads nothing.
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    payload = json.dumps(
        data, ensure_ascii=False, separators=(",", ":"), default=lambda array: array.tolist()
    )
    payload = payload.replace("<", "\\u003c")  # so that no text can close the element
    page = (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title><style>{style}</style></head>\n"
        f"<body><main><h1>{title}</h1>{body}</main>\n"
        f'<script type="application/json" id="data">{payload}</script>\n'
        f"<script>{script}</script></body></html>\n"
    )
    with output_file(path) as file:
        file.write(page.encode(errors="replace"))


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def clipped(text: str, limit: int = LONGEST_WORD) -> str:
    return text if len(text) <= limit else text[:limit] + "…"
