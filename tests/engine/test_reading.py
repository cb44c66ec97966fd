import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatwarden.errors import InputError
from chatwarden.reading.events import event_columns, to_events
from chatwarden.reading.lines import LONGEST_LINE, BadRecord
from chatwarden.reading.records import read_records

CLEAN = [("007", "null"), ("8", "well, that; was\nclose")]


def read(content, name="chat.csv", text_column=None, **options):
    stream = io.BytesIO(content.encode() if isinstance(content, str) else content)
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
        ('[\n {"text": "hi"}\n]', "x.json", "one JSON object on each line"),
        (gzip.compress(b"hi\n" * 50)[:-9], "x.txt.gz", "cannot be read to its end"),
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
    ],
)
def test_without_a_suffix_the_first_line_gives_the_format(content, texts):
    assert outline(read(content, "standard input")) == texts


@given(st.lists(st.text(st.sampled_from('ab,;\t|"\n é'))), st.sampled_from(",;\t"))
def test_whatever_a_csv_writer_wrote_comes_back(texts, separator):
    content = io.StringIO()
    csv.writer(content, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])

    assert outline(read(content.getvalue())) == texts
