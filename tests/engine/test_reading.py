import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatwarden.errors import InputError
from chatwarden.reading.events import event_columns, to_events
from chatwarden.reading.json_document import LONGEST_VALUE
from chatwarden.reading.labels import IS_TOXIC, bare_label
from chatwarden.reading.lines import LONGEST_LINE, BadRecord
from chatwarden.reading.records import read_records

CLEAN = [("007", "null"), ("8", "well, that; was\nclose")]


def read(content, name="chat.csv", text_column=None, **options):
    stream = io.BufferedReader(
        io.BytesIO(content.encode() if isinstance(content, str) else content)
    )
    records = read_records(stream, name, event_columns("chat", text_column), **options)
    return list(to_events(records, "chat"))


def outline(items):
    return [item.line if isinstance(item, BadRecord) else item.text for item in items]


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n007,null\n8,"well, that; was\nclose"\n',
        '\ufeffid,text\r\n007,null\r\n8,"well, that; was\r\nclose"',
        'id,text\r007,null\r8,"well, that; was\rclose"\r',
        'ID;Message\n007;null\n8;"well, that; was\nclose"\n',
        'id, text\n007, null\n8, "well, that; was\nclose"\n',
        'sep=;\nid;content\n007;null\n8;"well, that; was\nclose"\n',
        ' Message ID \t UTTERANCE \n007\tnull\n8\t"well, that; was\nclose"\n',
        'Message\nName,Weekly\n\nid,text,,\n\n007,null,,\n,,,\n8,"well, that; was\nclose"\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert [(event.id, event.text) for event in read(content)] == CLEAN


def test_other_fields_go_by_their_usual_names():
    (event,) = read("Name,Guild,Room,Message,Player ID,revision\nx,eu,lobby,hi,p-1,2\n")

    assert (event.text, event.community, event.channel) == ("hi", "eu", "lobby")
    assert (event.author, event.revision, event.id) == ("p-1", 2, "2")


def test_the_text_column_can_be_named():
    assert outline(read("text,Said\na,b\n", text_column="said")) == ["b"]
    assert outline(read('{"text": "a", "said": "b"}', "x.jsonl", text_column="said")) == ["b"]


def test_typed_tables_keep_their_commas_and_quotes():
    assert outline(read('text\nwell, ok; fine\n"nice" shot\n')) == ["well, ok; fine", '"nice" shot']
    assert outline(read('id\ttext\n1\t"open\n2\tnext\n', "x.tsv")) == ['"open', "next"]


@pytest.mark.parametrize(
    "row",
    [b'2,"never closed', b"2,one,two", b"2", b"2,caf\xe9", b"2," + b"a" * 25_001]
    + [b"1.23457E+17,rounded", b'"1,23457E+17",rounded']
    + [b"2," + b"a" * size for size in (200_000, 2 * LONGEST_LINE)],
    ids=lambda row: f"{row[:12]}-{len(row)}",
)
def test_a_bad_row_is_reported_by_line_and_the_rest_are_read(row):
    content = b"id,text\n1,before\n" + row + b'\n3,after\n4,"a, b"\n'

    assert outline(read(content)) == ["before", 3, "after", "a, b"]


@pytest.mark.parametrize(
    "line",
    [
        "{broken",
        '"just a string"',
        '{"id": "1"}',
        '{"text": 5}',
        '{"text": null}',
        '{"text": "x", "kind": "secret words"}',
        '{"text": "x", "revision": -1}',
        '{"text": "x", "id": "' + "7" * 513 + '"}',
        '{"text": "x", "source": "' + "a" * 513 + '"}',
        '{"text": "x", "n": ' + "[" * 100_000,
    ],
    ids=lambda line: line[:30],
)
def test_a_bad_json_line_is_reported_without_its_text(line):
    items = read(f'{{"text": "a", "id": 17, "other": 1}}\n\n{line}\n{{"text": ""}}', "x.jsonl")

    assert outline(items) == ["a", 3, ""]
    assert items[0].id == "17"
    assert "secret" not in items[1].problem


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("a,b\n1,2\n", "x.csv", "--text-column"),
        ("text,Text\n1,2\n", "x.csv", "two columns called text"),
        ("text\nhi\n".encode("utf-16"), "x.csv", "--encoding utf-16"),
        ('{\n "rows": [{"text": "hi"}]\n}', "x.json", "one JSON object on each line"),
    ],
)
def test_an_unreadable_file_is_refused_with_its_cause(content, name, message):
    with pytest.raises(InputError, match=message):
        read(content, name)


def test_compressed_and_otherwise_encoded_files_are_read():
    assert outline(read(gzip.compress(b"text\nhi\n"), "X.CSV.GZ")) == ["hi"]
    assert outline(read("text\ncafé\n".encode("utf-16"), encoding="utf-16")) == ["café"]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('{"text": "hi"}\n', ["hi"]),
        ("id,message\n1,hi\n", ["hi"]),
        ("hello, message\n\nbye", ["hello, message", "bye"]),
        ("", []),
        ("sep=;\nid;message\n1;hi\n", ["hi"]),
        ('[{"text": "hi"}]', ["hi"]),
        ("[{FF0000}Owls] hi\n", ["[{FF0000}Owls] hi"]),
        (gzip.compress(b"id,message\n1,hi\n", mtime=0), ["hi"]),
    ],
)
def test_without_a_suffix_the_first_line_gives_the_format(content, texts):
    assert outline(read(content, "standard input")) == texts


@given(st.lists(st.text(st.sampled_from('ab,;\t|"\n é'))), st.sampled_from(",;\t"))
def test_whatever_a_csv_writer_wrote_comes_back(texts, separator):
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])

    assert outline(read(content.getvalue())) == texts


@pytest.mark.parametrize("name", ["x.csv", "x.csv.1.gz", "x.csv-20270131.gz"])
@pytest.mark.parametrize("pack", [gzip.compress, bytes])
def test_the_content_shows_compression_and_a_rotated_log_keeps_its_format(name, pack):
    assert outline(read(pack(b"Weekly log\ntext\nhi\n"), name)) == ["hi"]


def test_a_byte_order_mark_is_dropped_when_utf_8_is_named_or_files_are_joined():
    assert outline(read("\ufeffhi", "x.txt", encoding="UTF8")) == ["hi"]
    assert outline(read('\ufeff{"text": "hi"}\n' * 2, "x.jsonl")) == ["hi", "hi"]


@pytest.mark.parametrize(
    ("content", "name", "line"),
    [
        (b"a\nb\n", "x.log", 3),
        (b"text\na\nb\n", "x.csv", 4),
        (b'[{"text":"a"},\n{"text":"b"},\n', "x.json", 3),
    ],
)
def test_a_compressed_file_that_breaks_off_gives_what_came_before(content, name, line):
    items = read(gzip.compress(content)[:-4], name)

    assert outline(items) == ["a", "b", line]
    assert "cannot be read to its end" in items[-1].problem


@pytest.mark.parametrize("lines", [15_000, 150_000])
def test_a_huge_message_with_line_breaks_is_one_bad_record(lines):
    message = 'say ""gg"" ok\n' * lines

    assert outline(read(f'id,text\n1,a\n2,"{message}"\n3,b\n')) == ["a", 3, "b"]


def test_an_open_quote_in_a_large_table_takes_no_rows_with_it():
    rows = ["gg " * 1000] * 400

    assert outline(read('id,text\n1,"open\n' + "".join(f"2,{r}\n" for r in rows))) == [2, *rows]


def test_quotes_that_keep_opening_do_not_stall_the_reader():
    assert len(read("id,text\n" + 'a","b\n' * 30_000)) == 30_000


def test_a_line_may_be_as_long_as_the_limit():
    longest = '{"text": "hi"}'.ljust(LONGEST_LINE)

    assert outline(read(f"{longest}\n{longest} \n{longest}", "x.jsonl")) == ["hi", 2, "hi"]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_list_is_read_with_each_event_s_position_as_its_id(indent):
    texts = [f'{n} ", ] }} \\ 😀' for n in range(3000)]

    events = read(json.dumps([{"text": text} for text in texts], indent=indent), "x.json")

    assert [(e.id, e.text) for e in events] == [(str(n), t) for n, t in enumerate(texts, 1)]


@pytest.mark.parametrize(
    "item",
    [b"5", b'{"text": "secret\xff"}', b'{"text": "secret\t"}', b'{"n": %b}' % (b"9" * 5000)],
    ids=len,
)
def test_a_bad_item_of_a_json_list_refuses_only_itself(item):
    items = read(b'\n[\n{"text": "a"},\n%b,\n{"text": "b"}]' % item, "x.json")

    assert outline(items) == ["a", 4, "b"]
    assert "secret" not in items[1].problem


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        (lambda: '{"text": "secr', "cut short"),
        (lambda: "[" * 100_000, "nested too deeply"),
        (lambda: f'"{"a" * LONGEST_VALUE * 2}"]', "20,000,000 characters"),
    ],
)
def test_a_json_document_that_breaks_off_gives_what_came_before(rest, cause):
    items = read('[{"text": "a"},\n' + rest(), "x.json")

    assert outline(items) == ["a", 2]
    assert cause in items[1].problem


def test_minus_one_is_not_the_label_one():
    assert bare_label("-1") not in IS_TOXIC
    assert [IS_TOXIC[bare_label(each)] for each in ("1.0", "Non-Toxic")] == [True, False]
