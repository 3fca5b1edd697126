"""Written workbooks, as other programs read them."""

import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from odf import config, office, opendocument, style
from odf.element import Element
from support import libreoffice

from vocabtool import VocabtoolError
from vocabtool.files.formats.sheets import Sheet
from vocabtool.files.formats.workbooks import body, read_workbook
from vocabtool.files.output import write_sheet

AWKWARD = ["null", "0815", "1e5", "1.0570", "=Summe", "+GF+", "wahr", "#N/A", "'q", "😀"]
AWKWARD += ["_x0041_", "a<b>&", "two  spaces", " edges ", "l1\nl2", "a\x90b"]
AWKWARD += ["</sheetData>", "</table:table>", 'a xmlns:b="c"']
REVIEW = pa.table(
    {"word": ["Welle", "0815", "a" * 30], "count": [3, None, 1], "decision": ["", "yes", ""]}
)
SHEETS = [
    Sheet("review", REVIEW, choices={"decision": ["yes", "no"]}),
    Sheet("its copy", pa.table({"id": ["x"]}), hidden=True),
]

both_formats = pytest.mark.parametrize("ending", ["ods", "xlsx"])


def written(ending, *sheets, name="out"):
    path = Path(f"{name}.{ending}")
    write_sheet(path, *sheets)
    return path


def part(path, name):
    with zipfile.ZipFile(path) as archive:
        return archive.read(name).decode()


def columns(path):
    return [column.to_pylist() for column in read_workbook(path)[0].columns]


@both_formats
@given(cells=st.lists(st.text("a_x041<&> \t\nä\u2028=", min_size=1, max_size=12), min_size=1))
def test_text_reads_back(ending, cells):
    header = cells[0]
    assert columns(written(ending, Sheet("sheet", pa.table({header: cells})))) == [[header, *cells]]


@pytest.mark.parametrize(("ending", "other"), [("ods", "xlsx"), ("xlsx", "ods")])
def test_libreoffice_keeps_text_in_the_header_and_in_the_body(ending, other):
    path = written(ending, Sheet("sheet", pa.table({text: [text] for text in AWKWARD})))
    assert columns(path) == [[text, text] for text in AWKWARD]
    saved = libreoffice(path, other)
    assert columns(saved) == [[text, text] for text in AWKWARD]
    assert read_workbook(saved)[0].kinds == [None] * len(AWKWARD)


@pytest.mark.parametrize(
    ("ending", "saved_as"), [("xlsx", []), ("xlsx", ["ods", "xlsx"]), ("ods", ["xlsx"])]
)
def test_what_helps_an_editor_is_there_and_survives_libreoffice(ending, saved_as):
    path = written(ending, *SHEETS)
    for other in saved_as:
        path = libreoffice(path, other)
    review, copy = openpyxl.load_workbook(path)
    assert (review.sheet_state, copy.sheet_state) == ("visible", "hidden")
    assert review.auto_filter.ref == "A1:C4"
    (drop_down,) = review.data_validations.dataValidation
    assert (drop_down.formula1, drop_down.sqref) == ('"yes,no"', "C2:C4")
    assert (review["A1"].font.bold, review["A2"].font.bold) == (True, False)
    assert (review["A2"].number_format, review["B2"].number_format) == ("@", "General")
    assert review.column_dimensions["A"].width > 2 * review.column_dimensions["B"].width


def test_the_header_is_frozen():
    """This reads the files themselves: LibreOffice drops the view when it converts one."""
    assert openpyxl.load_workbook(written("xlsx", *SHEETS))["review"].freeze_panes == "A2"
    items = opendocument.load(written("ods", SHEETS[0])).getElementsByType(config.ConfigItem)
    view = {item.getAttribute("name"): str(item) for item in items}
    assert (view["VerticalSplitMode"], view["VerticalSplitPosition"]) == ("2", "1")


@both_formats
def test_pandas_reads_every_batch_through_odfpy_and_openpyxl(ending, monkeypatch):
    monkeypatch.setattr(body, "BATCH_ROWS", 2)
    path = written(ending, *SHEETS)
    engine = "odf" if ending == "ods" else "openpyxl"
    frames = pd.read_excel(path, None, engine=engine, dtype=object, keep_default_na=False)
    assert {name: frame.to_dict("list") for name, frame in frames.items()} == {
        "review": REVIEW.to_pydict() | {"count": [3, "", 1]},
        "its copy": {"id": ["x"]},
    }


@both_formats
def test_a_sheet_may_have_no_rows(ending):
    path = written(ending, Sheet("review", REVIEW.slice(0, 0), choices={"decision": ["yes"]}))
    assert columns(path) == [["word"], ["count"], ["decision"]]


def test_an_xlsx_states_its_extent_and_names_its_filters():
    path = written("xlsx", *SHEETS)
    book = openpyxl.load_workbook(path, read_only=True)  # this reader trusts the dimension
    assert [sheet.calculate_dimension() for sheet in book] == ["A1:C4", "A1:A2"]
    book.close()
    names = ElementTree.fromstring(part(path, "xl/workbook.xml")).iterfind(".//{*}definedName")
    assert [(name.get("name"), name.get("localSheetId"), name.text) for name in names] == [
        ("_xlnm._FilterDatabase", "0", "'review'!$A$1:$C$4"),
        ("_xlnm._FilterDatabase", "1", "'its copy'!$A$1:$A$2"),
    ]
    assert "fullCalcOnLoad" not in part(path, "xl/workbook.xml")


def test_an_ods_has_its_master_page_and_starts_with_its_type():
    path = written("ods", *SHEETS)
    (page,) = opendocument.load(path).getElementsByType(style.MasterPage)
    used_pages = re.findall(r'master-page-name="(\w+)"', part(path, "content.xml"))
    assert used_pages == [page.getAttribute("name")] * 2
    layouts = ElementTree.fromstring(part(path, "styles.xml")).findall(".//{*}page-layout")
    assert len(layouts) == 1
    assert page.getAttribute("pagelayoutname") in layouts[0].attrib.values()
    assert path.read_bytes()[30:].startswith(b"mimetypeapplication/vnd.oasis.opendocument.spread")


@both_formats
def test_the_bytes_depend_on_no_other_document_or_thread(ending, monkeypatch):
    alone = written(ending, *SHEETS).read_bytes()
    monkeypatch.setattr(Element, "namespaces", {})
    Element(qname=("urn:example:foreign", "thing"))
    with ThreadPoolExecutor(4) as pool:
        paths = pool.map(lambda number: written(ending, *SHEETS, name=number), range(12))
        assert {path.read_bytes() for path in paths} == {alone}


def test_xlsx_holds_control_characters():
    path = written("xlsx", Sheet("sheet", pa.table({"a\x02\rb": ["c\x1b"]})))
    assert columns(path) == [["a\x02\rb", "c\x1b"]]


@pytest.mark.parametrize(
    ("ending", "cells", "cause"),
    [
        ("xlsx", {"a": ["x" * 32_768]}, "32,767"),
        ("xlsx", {"x" * 32_768: ["a"]}, "the header has over 32,767"),
        ("xlsx", {"a": range(1_048_576)}, "1,048,576"),
        ("ods", {"a": ["b\x02"]}, 'column "a" has a control character'),
        ("ods", {"a\x02": ["b"]}, "the header has a control character"),
    ],
)
def test_what_a_sheet_cannot_hold_is_refused(ending, cells, cause):
    with pytest.raises(VocabtoolError, match=cause):
        written(ending, Sheet("sheet", pa.table(cells)))
    assert not list(Path().iterdir())


@both_formats
def test_notes_on_the_header(ending):
    notes = {
        "word": "As <written> & seen.",
        "decision": "yes: " + "it stays " * 20 + "\nno: it goes",
    }
    sheet = Sheet("review", REVIEW, notes=notes)
    path = written(ending, sheet)
    assert path.read_bytes() == written(ending, sheet, name="again").read_bytes()
    as_ods = libreoffice(path, "ods")
    as_xlsx = libreoffice(path, "xlsx")
    for file in (path, as_ods, as_xlsx):
        assert [cells[0] for cells in columns(file)] == REVIEW.column_names
    header = openpyxl.load_workbook(as_xlsx).active[1]
    assert {cell.value: cell.comment.text for cell in header if cell.comment} == notes
    boxes = opendocument.load(as_ods).getElementsByType(office.Annotation)
    assert inches(boxes[1].getAttribute("width")) > 4
    assert inches(boxes[1].getAttribute("height")) > 1


def inches(length):
    return float(length[:-2]) / {"in": 1, "cm": 2.54}[length[-2:]]


def test_libreoffice_adds_no_page_header_that_would_push_the_cells_off_the_page():
    saved = opendocument.load(libreoffice(written("ods", *SHEETS), "ods"))
    page = next(
        one for one in saved.masterstyles.childNodes if one.getAttribute("name") == "Default"
    )
    assert page.getElementsByType(style.Header)[0].getAttribute("display") == "false"
