import io
import json

import pytest

from tests.conftest import reference_file
from tests.core.files.test_tables import as_csv, as_xlsx, read
from tokenprism import TokenprismError
from tokenprism.files.reading import Reading
from tokenprism.files.table import open_table
from tokenprism.files.text import MOST_BYTES, UnsureEncodingError, exact_text
from tokenprism.text.corpus import built_in

CHINESE = built_in()["zh-Hans"][:4]
TRADITIONAL = built_in()["zh-Hant"][:4]
ENGLISH = built_in()["en"][:4]


def opened(data, name="a.csv", **said):
    return open_table(io.BytesIO(data.encode() if isinstance(data, str) else data), name, Reading(**said))


def first_offered(table):
    return [text for _row, text in table.texts(table.find(table.likeliest()))]


def said(table):
    return " ".join(note.message() for note in table.notes(table.likeliest()))


def test_reference_files_give_their_texts_or_a_question():
    for name, expected in json.loads(reference_file("files/expected.json").read_bytes()).items():
        data, column = reference_file(f"files/{name}").read_bytes(), expected.get("column")
        assert first_offered(opened(data, name)) == expected["texts"] or "parallel" in name
        assert not column or read(data, name, column=column) == expected["texts"]


@pytest.mark.parametrize(
    "other",
    [
        "2024/10/1{} 12:30:00",
        "Thursday, October 1{}, 2024 12:30 PM",
        "https://example.org/reviews/shop/item?n={}",
        "f47ac10b-beef-face-abcd-efabcdefabc{}",
        "Delivered to the front desk",
    ],
)
def test_prose_is_offered_before_longer_cells_that_are_not(other):
    texts = ["很好吃", "太慢了", "质量一般", "还会再来"]
    table = opened(as_csv([["a", "b"], *([other.format(n), text] for n, text in enumerate(texts))]))
    assert first_offered(table) == texts
    assert "“b” has the most prose" in said(table)


def test_row_is_numbered_as_a_spreadsheet_shows_it():
    table = opened(as_csv([["id", "text"], ["1", "a\nb\nc"], [], ["2", "d"]]))
    assert list(table.texts(1)) == [(2, "a\nb\nc"), (4, "d")]


@pytest.mark.parametrize("texts", [CHINESE, ENGLISH])
@pytest.mark.parametrize("numbered", [False, True])
def test_first_text_is_not_lost_as_a_header(texts, numbered):
    rows = [[str(number), text] if numbered else [text] for number, text in enumerate(texts, 1)]
    for table in (opened(as_csv(rows)), opened(as_xlsx(Data=rows), "a.xlsx")):
        assert first_offered(table) == texts
        assert "Found no header" in said(table)


def test_doubtful_header_is_named_and_a_sure_one_is_not():
    assert "Took row 1 as the header, so it is not counted: “good”" in said(opened("good\nbad\nfine\n"))
    assert "skipped above the header: 2" in said(opened("tea\nmilk\ntext\nrice\n"))
    assert said(opened("id,text\n1,tea\n")) == ""


@pytest.mark.parametrize(
    "header",
    [
        ["编号", "评论", ""],
        ["", "评论", ""],
        ["", "0", "1"],
        ["No.", "What did you think of the shop?", "ok"],
    ],
)
def test_header_is_found_though_a_cell_is_empty_or_odd(header):
    rows = [header, *([str(number), text, "已审核"] for number, text in enumerate(CHINESE))]
    for table in (opened(as_csv(rows)), opened(as_xlsx(Data=rows), "a.xlsx")):
        assert (table.header_row, len(table.columns), first_offered(table)) == (1, 3, CHINESE)


def test_column_number_is_not_taken_for_a_name_further_down():
    assert read("id,review\n1,tea\n2,milk\n3,rice\n", "a.csv", column="2") == ["tea", "milk", "rice"]


@pytest.mark.parametrize("mark", ";,|")
@pytest.mark.parametrize("last", [[], ["好吃"]])
def test_separator_that_the_header_lacks_splits_no_row(mark, last):
    texts = [f"味道很好{mark}人多", f"上菜快{mark}分量很足", f"太吵{mark}不好找", *last]
    assert first_offered(opened("\n".join(["评论", *texts]))) == texts


@pytest.mark.parametrize(
    "data",
    [
        "Reviews\nid;review\n1;tea\n2;milk\n",
        "Shop reviews\nwho,review\nAl,tea\nBo,milk\n",
        "Exported by,Ann\nwho,review,shop\nAl,tea,x\nBo,milk,y\n",
        "Details,,Values\nid,text,score\n1,tea,4\n2,milk,5\n",
        "Q1,review\n1,tea\n2,milk\n",
    ],
)
def test_header_is_told_from_titles_and_from_data(data):
    assert first_offered(opened(data)) == ["tea", "milk"]


def test_sentences_with_a_comma_each_are_one_column():
    texts = ["I liked it, but it was slow.", "It was fine, I would say."]
    assert first_offered(opened("\n".join(texts))) == texts


def test_tabbed_txt_is_a_table_from_excel_and_lines_otherwise():
    text = as_csv([["编号", "评论"], *enumerate(CHINESE)], delimiter="\t")
    for encoding in ("utf-16", "gbk"):
        assert first_offered(opened(text.encode(encoding), "a.txt")) == CHINESE
    table = opened(text, "a.txt")
    assert first_offered(table) == text.splitlines()
    assert "looks like a table" in said(table)
    assert first_offered(opened("\ta\n\tb\n".encode("utf-16"), "a.txt")) == ["\ta", "\tb"]


def test_json_lines_without_its_suffix_is_noticed():
    assert "looks like JSON Lines" in said(opened('{"text": "tea"}\n', "a.txt"))
    assert read('{"text": "tea"}\n', "a.txt", column="text") == ["tea"]


@pytest.mark.parametrize(
    ("first", "last", "note"),
    [
        ("", "合计,300\n", "Row 302 looks like a row of totals"),
        ("", "```\n", "Row 302 looks like a Markdown code fence"),
        ("text,n\n", "", "Row 2 repeats the header"),
        ("(words),(kg)\n", "", "Row 2 looks like part of the header"),
    ],
)
def test_row_that_may_not_be_a_text_is_named(first, last, note):
    assert note in said(opened("text,n\n" + first + "tea,1\n" * 300 + last))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("hi", "ascii"),
        ("é", "utf-8"),
        ("\n".join(ENGLISH) + "\x08", "ascii"),
        ("你好\n世界", "gbk"),
        ("你好\n謝謝", "cp950"),
        ("\n".join(TRADITIONAL) + "～‧", "cp950"),
        ("\x1b[31mERROR\x1b[0m x\n" * 9, "ascii"),
        ("\x1b[31m" + "\x1b[0m\n".join(CHINESE), "gbk"),
    ],
)
def test_short_or_coloured_file_is_read_without_a_question(text, encoding):
    assert exact_text(io.BytesIO(text.encode(encoding)), "a.txt")[0] == text


def test_utf8_after_megabytes_of_ascii_is_utf8():
    lines = MOST_BYTES // 1_000 + 1
    assert read(("a" * 999 + "\n") * lines + "café 茶", "a.txt")[-1] == "café 茶"


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        *(
            (words, "cp1252")
            for words in ("It’s £5", "a – b", "’", "café", "Señor Muñoz", "São Paulo", "“naïve”")
        ),
        ("in 北京 at 清华大学", "gbk"),
        ("in 臺灣大學 謝謝", "cp950"),
    ],
)
def test_few_words_in_a_long_english_file_decide_its_encoding(words, encoding):
    texts = [*ENGLISH * 200, f"We met {words} today.", *ENGLISH]
    assert read(as_csv([["id", "text"], *enumerate(texts)]).encode(encoding), "a.csv") == texts


@pytest.mark.parametrize("word", ["£5", "½", "naïve"])
def test_one_western_word_is_read_whatever_english_stands_around_it(word):
    around = "\n".join(built_in()["en"])
    for sentence in built_in()["en"]:
        text = f"{around}\n1,{sentence[:-1]} {word} ok\n{around}"
        assert exact_text(io.BytesIO(text.encode("cp1252")), "a.txt") == (text, "cp1252")


def test_bytes_that_do_not_fit_are_a_question_and_an_answer_reads_the_file():
    data = "\n".join(CHINESE).encode("gbk") + b"\x8020 each"
    with pytest.raises(UnsureEncodingError) as asked:
        read(data, "a.txt", encoding="utf-8")
    assert "gb18030" in asked.value.candidates
    assert "\n".join(read(data, "a.txt", encoding="gb18030")) == "\n".join(CHINESE) + "€20 each"


@pytest.mark.parametrize("encoding", ["utf\x00-8", "hex", "undefined", "\udc80"])
def test_name_that_is_no_text_encoding_gets_a_message(encoding):
    with pytest.raises(TokenprismError, match="is not an encoding"):
        opened("tea", encoding=encoding)
