import csv
import io
import json
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokenprism import TokenprismError
from tokenprism.files.reading import Format, Reading
from tokenprism.files.table import open_table
from tokenprism.files.text import exact_text
from tokenprism.text.corpus import built_in

TEXTS = ['Tea, oddly, was "cold"; nobody minded.', "NA", "007", "1e5", "null", " 今天天气很好 "]
ROWS = [["id", "review", "label"], *([str(number), text, "x"] for number, text in enumerate(TEXTS))]


def read(data, name, **said):
    table = open_table(io.BytesIO(data.encode() if isinstance(data, str) else data), name, Reading(**said))
    return [text for _row, text in table.texts(table.find(said.get("column")))]


def as_csv(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def as_xlsx(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


FILES = {
    "clean.csv": as_csv(ROWS),
    "UPPER.CSV": as_csv([["ID", " Review ", "LABEL"], *ROWS[1:]]),
    "semicolons.csv": as_csv(ROWS, delimiter=";"),
    "excel hint.csv": "sep=;\r\n" + as_csv(ROWS, delimiter=";"),
    "tabs.csv": as_csv(ROWS, delimiter="\t"),
    "old mac.csv": as_csv(ROWS, lineterminator="\r"),
    "titled.csv": "Shop reviews, March\n\n" + as_csv(ROWS),
    "padded title.csv": as_csv([["Shop reviews", "", ""], ["", "", ""], *ROWS]),
    "empty rows.csv": as_csv([[], *ROWS[:3], [], ["", "", ""], *ROWS[3:], []]),
    "indexed.csv": as_csv([["", *ROWS[0]], *(["0", *row] for row in ROWS[1:])]),
    "one column.csv": as_csv([row[1:2] for row in ROWS]),
    "one unquoted column.csv": "\n".join(row[1] for row in ROWS),
    "quoted.tsv": as_csv(ROWS, delimiter="\t"),
    "unquoted.tsv": "\n".join(map("\t".join, ROWS)),
    "unicode text.txt": as_csv(ROWS, delimiter="\t").encode("utf-16"),
    "export.xls": as_csv(ROWS, delimiter="\t"),
    "marked.csv": as_csv(ROWS).encode("utf-8-sig"),
    "records.jsonl": "\r\n\r\n".join(json.dumps(dict(zip(ROWS[0], row, strict=True))) for row in ROWS[1:]),
    "book.xlsx": as_xlsx(Data=ROWS),
    "cover and title.xlsx": as_xlsx(Cover=[["Read me"]], Data=[["Shop reviews"], [], *ROWS]),
}


@pytest.mark.parametrize("name", FILES)
def test_file_as_people_save_it_gives_the_clean_files_texts(name):
    assert read(FILES[name], name, column="review") == TEXTS


@pytest.mark.parametrize("name", FILES)
def test_column_of_texts_is_offered_first_without_being_named(name):
    data = FILES[name]
    table = open_table(io.BytesIO(data.encode() if isinstance(data, str) else data), name)
    assert [text for _row, text in table.texts(table.find(table.likeliest()))] == TEXTS


@pytest.mark.parametrize(
    ("language", "encoding"),
    [
        *(("zh-Hans", encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gbk")),
        ("zh-Hant", "big5"),
        ("ja", "shift-jis"),
        ("ja", "euc-jp"),
        ("ko", "cp949"),
        ("ru", "cp1251"),
        ("tr", "cp1254"),
        ("es", "cp1252"),
        ("de", "cp1252"),
        ("fr", "cp1252"),
    ],
)
@pytest.mark.parametrize("lines", [2, 10])
def test_encoding_is_detected(language, encoding, lines):
    texts = built_in()[language][:lines]
    data = "\r\n".join(texts).encode(encoding)
    assert read(data, "a.txt") == texts
    assert exact_text(io.BytesIO(data), "a.txt")[0] == "\r\n".join(texts)


def test_named_encoding_wins():
    assert read("é".encode(), "a.txt", encoding="cp1252") == ["Ã©"]


@given(
    texts=st.lists(st.text('ab ,;\t|"\n爱', min_size=1).filter(str.strip), min_size=1, max_size=6),
    delimiter=st.sampled_from(",;\t"),
    width=st.integers(1, 3),
)
def test_whatever_the_csv_module_writes_is_read_back(texts, delimiter, width):
    rows = [["text", "id", "label"][:width], *([text, "1", "x"][:width] for text in texts)]
    assert read(as_csv(rows, delimiter=delimiter), "a.csv") == texts


def test_unquoted_tsv_keeps_its_quotation_marks():
    assert read('id\ttext\n1\t"Hi," she said\n2\t"open\n', "a.tsv") == ['"Hi," she said', '"open']


def test_json_numbers_stay_as_written_and_nested_keys_are_columns():
    data = '{"a": {"en": 1e5}}\n{"a": {"en": 1.50}}\n{"a": {"en": null}}\n'
    assert read(data, "a.jsonl", column="a.en") == ["1e5", "1.50"]


def test_workbook_numbers_read_as_they_are_shown():
    assert read(as_xlsx(Data=[["text"], [7], [0.1 + 0.2], [True]]), "a.xlsx") == ["7", "0.3", "TRUE"]


def test_header_and_format_can_be_named():
    assert read("1,tea\n2,milk\n", "a.csv", header_row=0, column="2") == ["tea", "milk"]
    assert read("a,b\nc,d\n", "a.csv", format=Format.TEXT) == ["a,b", "c,d"]


def test_only_line_ends_end_a_line():
    assert read("a\u2028b\x0cc\n", "a.txt") == ["a\u2028b\x0cc"]


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (b"", "a.csv", "Found no text"),
        ("a,b\n1,2\n", "a.csv", "several columns: “a, b”"),
        ("text,text\n1,2\n", "a.csv", "several columns"),
        ("id,text\n1,tea\n2,tea, milk\n3,tea\n", "a.csv", "Row 3 of “a.csv” has 3 cells"),
        ('id,text\n1,tea\n2,"open\n3,tea\n', "a.csv", "Row 3 of “a.csv” has a quotation mark"),
        ('{"text": "a"}\n{"text": \n', "a.jsonl", "Row 2 of “a.jsonl” is not one JSON object"),
        ("[" * 100_000, "a.jsonl", "nested deeper"),
        (FILES["book.xlsx"][:900], "a.xlsx", "as a workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504), "a.xls", "save it as .xlsx"),
        ("<html><table><tr><td>tea", "a.xls", "save it as .xlsx"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "a.txt", "not a text file"),
        ("a\n" + "b" * 1_000_001, "a.txt", "Row 2 of “a.txt” has over 1,000,000"),
        (b"tea\n" * 1_100_000 + "茶".encode("gbk"), "a.txt", "Name its encoding"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_fault_is_named(data, name, message):
    with pytest.raises(TokenprismError, match=message):
        read(data, name)


def test_workbook_that_unpacks_too_far_is_refused():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(201_000_000))
    with pytest.raises(TokenprismError, match="unpacks to more than 200 MB"):
        read(out.getvalue(), "a.xlsx")


@pytest.mark.parametrize(
    "odd", [['"Opens here', "plain", 'ends here"'], ['"Never closed', "plain"], ['"Hi," she said']]
)
@pytest.mark.parametrize("before", [3, 300])
def test_quotation_marks_anywhere_in_an_unquoted_tsv_join_no_rows(odd, before):
    texts = [*["tea"] * before, *odd, "last"]
    assert read("id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts)), "a.tsv") == texts


def test_sheet_that_excel_shows_wins_over_a_hidden_one():
    book = openpyxl.load_workbook(
        io.BytesIO(as_xlsx(Old=[["text"], *[["stale"]] * 30], New=[["text"], ["fresh"]]))
    )
    book["Old"].sheet_state = "hidden"
    book.save(out := io.BytesIO())
    assert read(out.getvalue(), "a.xlsx") == ["fresh"]
    assert read(out.getvalue(), "a.xlsx", sheet="Old") == ["stale"] * 30


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.txt"])
def test_cells_that_look_like_rules_are_texts(name):
    texts = ["== History ==", "-----", "=====", "* * *", "tea"]
    assert read("\n".join(texts if name == "a.txt" else ["text", *texts]), name) == texts


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        ('[{"text": "tea"},\n]', "a.json", "comma after its last row, near line 2"),
        ("[" * 100_000 + "]" * 100_000, "a.json", "nested deeper than Python reads"),
        (
            '{"text": "tea"}\n{"a": ' + "[" * 100_000 + "]" * 100_000 + "}",
            "a.jsonl",
            "Row 2 .* nested deeper",
        ),
    ],
    ids=["comma", "deep", "deep line"],
)
def test_json_that_no_trainer_reads_is_refused_by_its_cause(data, name, message):
    with pytest.raises(TokenprismError, match=message):
        read(data, name)
