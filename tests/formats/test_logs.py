import bz2
import gzip
import json
import lzma
import zipfile
from datetime import date, datetime

import polars as pl
import pytest
from log_rows import read
from xlsxwriter import Workbook

from intentory import IntentoryError, ReadOptions
from intentory.formats.files import zstd
from intentory.formats.logs import read_log
from intentory.formats.sources import each_source

CLEAN = "query,url,count\nreset password,a.com/x,1200\nnull,b.com,3\n007,,1\n"
EXPECTED = [("reset password", "a.com/x", 1200, 1200), ("null", "b.com", 3, 3), ("007", None, 1, 0)]


SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,\n  \n"),
    "title": "Search terms, March\n" + CLEAN,
    "title named like a column": "Queries\n" + CLEAN,
    "title as Excel saves it": '"Report\nfor March",,\nQuery,all,\n,,\n' + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "padding": CLEAN.replace(",", " , ").replace("\n", "\xa0\n"),
    "padded quotes": CLEAN.replace(",1200", ', "1,200" '),
    "capitals": CLEAN.replace("query,url,count", "Search_Term,URL,COUNT"),
    "Chinese": CLEAN.replace("query,url,count", "搜索词,网址,次数"),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "trailing commas below the header": CLEAN.replace("0\n", "0,,\n"),
    "all quoted": '"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1],
    "counts": CLEAN.replace("1200", '"1,200"').replace("3", "3.0"),
    "spaced counts": CLEAN.replace("1200", "1\u202f200").replace("3", "３"),
    "total": CLEAN + "Total,,1204\n",
    "two files joined": CLEAN.replace("null", "query,url,count\nnull"),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(how, file, blocks):
    assert read(file("log.csv", SAVED[how])) == EXPECTED


@pytest.mark.parametrize(
    ("name", "pack"),
    [("a.csv.gz", gzip), ("a.CSV.BZ2", bz2), ("a.csv.xz", lzma), ("a.csv.zst", zstd)],
)
def test_compressed(name, pack, file):
    packed = pack.compress(CLEAN.encode())
    assert read(file(name, packed)) == EXPECTED
    with pytest.raises(IntentoryError, match="cut short"):
        read(file(name, packed[:-9]))


@pytest.mark.parametrize("writer", ["parquet", "ndjson", "json", "excel"])
def test_typed_formats(writer, tmp_path):
    path = tmp_path / f"log.{writer.replace('excel', 'xlsx')}"
    table = pl.read_csv(CLEAN.encode()).with_columns(date=datetime(2024, 3, 5, 23, 30))
    getattr(table, f"write_{writer}")(path)
    assert read(path) == EXPECTED
    assert read(path, "day") == [date(2024, 3, 5)] * 3


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16"])
def test_other_encodings_are_named_not_guessed(encoding, file, blocks):
    path = file("log.csv", "query\nhello\n退款\n".encode(encoding))
    assert read(path, "text", encoding=encoding) == ["hello", "退款"]
    with pytest.raises(IntentoryError, match=r"line [13], is not utf-8.*--encoding"):
        read(path)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (b"caf\xe9,1,", "--encoding"),
        (b"a,1,2024-01-01,b", "more cells.*--delimiter"),
        (b"a,many,", "`many` under `count`.*--count-column"),
        (b"a,1.200,", "--decimal"),
        (b"a,1,soon", "`soon` under `date`.*--date-column"),
        (b"a,1,01/02/2024", "--date-order"),
    ],
)
def test_a_fault_deep_in_a_file_names_the_line_and_the_option(row, message, file, monkeypatch):
    monkeypatch.setattr("intentory.formats.files.BLOCK", 100_000)
    good = b'"two\nlines",1,2024-01-01\n\n' * 15_000
    log = read_log(file("log.csv", b"title\nquery,count,date\n" + good + row), ReadOptions())
    for consume in (lambda: list(log.batches()), log.rows.collect):
        with pytest.raises(IntentoryError, match=f"line 45,003, .*{message}"):
            consume()


def test_a_text_file_is_one_query_a_line(file):
    lines = ["query", 'a, b; "c', "NA", "1e5", "x\u2028y"]
    assert read(file("log.txt", "\r\n".join(lines)), "text") == lines


def test_a_table_saved_as_text_asks_for_its_layout(file):
    path = file("log.txt", CLEAN.replace(",", "\t"))
    with pytest.raises(IntentoryError, match="--layout tsv"):
        read(path)
    assert read(path, layout="tsv") == EXPECTED


def test_one_column_keeps_its_commas(file):
    path = file("log.csv", 'query\nhi, you\nwell, message\n"a, ""b"""\n')
    assert read(path, "text") == ["hi, you", "well, message", 'a, "b"']


def test_a_query_named_like_a_column_is_not_a_header(file):
    path = file("log.csv", "said,n\nhello,1\nmessage,2\n")
    with pytest.raises(IntentoryError, match=r"`said`, `n`.*--text-column"):
        read(path)
    assert read(path, "text", text_column="SAID") == ["hello", "message"]


def test_a_row_that_splits_well_at_another_delimiter_is_not_a_header(file):
    path = file("log.tsv", "query\tid\n\nmessage,a,b\t1\n")
    assert read(path, "text") == ["message,a,b"]


def test_the_header_line_can_be_named(file):
    path = file("log.csv", "Site,shop.example\nquery,count\nhello,2\n")
    assert read(path, "text", "count", header_line=2) == [("hello", 2)]


@pytest.mark.parametrize("order", [1, -1])
def test_stray_quotes_in_a_tsv_are_text(order, file, blocks):
    texts = ['"where is it', "plain", 'a 5 inch"', '"exact phrase"', '"a" or "b"', '"', '6" by 4"']
    rows = [("query", "count"), *((text, "2") for text in texts)]
    path = file("log.tsv", "".join("\t".join(row[::order]) + "\n" for row in rows))
    assert read(path, "text") == texts


def test_stray_quotes_in_a_csv_are_text(file, blocks):
    texts = ['5" tv', "plain", '6" tv', '"where is it', '"a" b']
    assert read(file("log.csv", "query,n\n" + ",1\n".join(texts) + ",1"), "text") == texts


@pytest.mark.parametrize("delimiter", ",\t")
@pytest.mark.parametrize("style", ["necessary", "always"])
def test_quoted_cells(delimiter, style, file, blocks):
    texts = ["two\nlines", 'say "hi"', '"', "a\tb", "a,b", 'x"\n"y', "plain"]
    table = pl.DataFrame({"n": 1, "query": texts})
    path = file("log.tsv", table.write_csv(separator=delimiter, quote_style=style))
    assert read(path, "text") == texts


def test_quotes_can_be_settled(file):
    path = file("log.tsv", 'query\tn\n"a"\t1\n"b ""c"""\t1\n')
    assert read(path, "text", quotes=True) == ["a", 'b "c"']
    assert read(path, "text", quotes=False) == ['"a"', '"b ""c"""']


@pytest.mark.parametrize(
    ("cell", "decimal", "count"),
    [
        ("1,234,567", None, 1234567),
        ("1.234.567", None, 1234567),
        ("12,34,567", None, 1234567),
        ("1'200", None, 1200),
        ("1.2e3", None, 1200),
        ("3,0", None, 3),
        ("1.200,0", None, 1200),
        ("1.200", "comma", 1200),
        ("3.000", "point", 3),
        ("n/a", None, 1),
        ("", None, 1),
        ("0", None, 0),
    ],
)
def test_counts(cell, decimal, count, file):
    assert read(file("log.csv", f"query;count\na;{cell}"), "count", decimal=decimal) == [count]


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-03-15", "2024-03-15T23:59:01-08:00", "2024/3/15 9:05", "20240315", "45366.5"),
        *("15/03/2024", "3/15/24 11:05 PM", "15.03.2024", "15 Mar 2024", "March 15th, 2024"),
        *("Fri, 15 Mar 2024 10:00:00 GMT", "2024年3月15日 10:00", "20240315101500"),
        *(" 2024-03-15", "1710500000", "1710500000123", "1710500000.25"),
    ],
)
def test_dates(cell, file):
    assert read(file("log.tsv", f"query\tdate\na\t{cell}"), "day") == [date(2024, 3, 15)]


def test_one_plain_date_settles_the_order_of_the_rest(file, blocks):
    path = file("log.csv", "query,date\n" + "a,01/02/2024\n" * 9 + "b,01/13/2024\n")
    assert read(path, "day")[0] == date(2024, 1, 2)
    path = file("log.csv", "query,date\na,01/02/2024\n")
    assert read(path, "day", date_order="dmy") == [date(2024, 2, 1)]


def test_columns_can_be_turned_off(file):
    path = file("log.csv", "query,count,time\na,<10,0.3s\n")
    assert read(path, "count", "day", count_column="none", date_column="none") == [(1, None)]


def test_skipped_rows_say_why(file):
    rows = [",2", "/affirm,1", '/inform{"a":1},1', "x" * 50_000 + ",1", "a,-4", "total,9", "/ b,1"]
    assert read(file("log.csv", "\n".join(["text,count", *rows])), "skipped") == [
        *("no query", "button payload", "button payload", "over 10,000 characters"),
        *("negative count", None, None),
    ]


@pytest.mark.parametrize(
    ("columns", "traffic", "clicks"),
    [
        ({}, 1, 1),
        ({"count": 5}, 5, 5),
        ({"clicks": 2}, 2, 2),
        ({"impressions": 9}, 9, 0),
        ({"impressions": 9, "clicks": 0}, 9, 0),
        ({"impressions": 9, "clicks": None}, 9, 0),
        ({"count": 5, "impressions": 9, "clicks": 2}, 5, 2),
    ],
)
def test_only_real_clicks_are_clicks(columns, traffic, clicks):
    table = pl.DataFrame({"query": ["a"], "page": "a.com", **columns})
    assert read(table, "count", "clicks") == [(traffic, clicks)]
    assert read(table.drop("page"), "count", "clicks") == [(traffic, 0)]


CHAT = "Role,lang,message,count\nUser,en,hi,1\nbot,en,Welcome,?\nuser,es,hola,1\nagent,es,Sí,1\n"


@pytest.mark.parametrize("where", [{}, {"lang": "en"}])
def test_a_log_with_speakers_is_refused_with_the_option_to_type(where, file):
    with pytest.raises(IntentoryError, match="--where Role=User"):
        read(file("chat.csv", CHAT), where=where)


@pytest.mark.parametrize(
    ("where", "texts"),
    [
        ({"role": "user"}, ["hi", "hola"]),
        ({"role": "user", "lang": "es"}, ["hola"]),
        ({"role": "user|agent"}, ["hi", "hola", "Sí"]),
        ({"role!": "bot"}, ["hi", "hola", "Sí"]),
        ({"role": "*", "lang": "es"}, ["hola", "Sí"]),
    ],
)
def test_where(where, texts, file):
    assert read(file("chat.csv", CHAT), "text", where=where) == texts


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("Queries.csv", "Top queries,Clicks,Impressions,CTR,Position"),
        ("查询数.csv", "热门查询,点击次数,展示,点击率,排名"),
    ],
)
def test_search_console_zip(name, header, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as archive:
        archive.writestr("Pages.csv", "Top pages,Clicks\nhttps://a.com,4\n")
        archive.writestr("Filters.csv", "Filter,Value\nQuery,shoes\n")
        archive.writestr(name, f'\ufeff{header}\nshoes,30,"1,200",2%,"3,5"\nboots,0,7,0%,9\n')
    assert read(path, "text", "count", "clicks") == [("shoes", 1200, 0), ("boots", 7, 0)]


@pytest.mark.parametrize("order", [1, -1])
def test_search_console_api(order, file):
    keys = ["usa", "red shoes", "MOBILE", "https://a.com/x", "2024-03-15"][::order]
    answer = {"rows": [{"keys": keys, "clicks": 3.0, "impressions": 150.0}], "type": "byPage"}
    found = read(file("api.json", json.dumps(answer)), "text", "url", "count", "clicks", "day")
    assert found == [("red shoes", "https://a.com/x", 150, 3, date(2024, 3, 15))]


def test_search_console_in_bigquery(file):
    path = file(
        "rows.csv",
        "data_date,site_url,url,query,is_anonymized_query,impressions,clicks\n"
        "2024-03-15,sc-domain:a.com,https://a.com/x,shoes,false,9,0\n"
        "2024-03-15,sc-domain:a.com,https://a.com/y,,true,50,4\n",
    )
    assert read(path) == [("shoes", "https://a.com/x", 9, 0)]


def test_bing(file):
    header = '"Keyword","Impressions","Clicks","CTR","Avg. Position"\n'
    assert read(file("b.csv", header + '"shoes","40","2","5%","3"\n')) == [("shoes", None, 40, 0)]


def test_orcas(file):
    path = file("orcas.tsv.gz", gzip.compress(b'1\t"a b\tD1\thttp://a.com\n2\tc"\tD2\tb.com\n'))
    assert read(path, layout="orcas") == [('"a b', "http://a.com", 1, 1), ('c"', "b.com", 1, 1)]
    with pytest.raises(IntentoryError, match=r"--layout orcas"):
        read(path)
    with pytest.raises(IntentoryError, match="line 1, has 4 tab-separated cells"):
        read(path, layout="sogouq")


def test_sogouq(file):
    old = file("2008.log", "00:00:01\t7\t[北京++天气+c++]\t8 3\ta.cn/x\n".encode("gb18030"))
    found = read(old, "text", "url", "count", "day", layout="sogouq", encoding="gb18030")
    assert found == [("北京 天气 c++", "a.cn/x", 1, None)]
    new = file("2011.log", "20111230000005\t7\t[天气]\t8\t3\thttp://a.cn/\n")
    assert read(new, "text", "count", "day", layout="sogouq") == [("[天气]", 1, date(2011, 12, 30))]
    with pytest.raises(IntentoryError, match="--layout"):
        read(new)


def test_json_lines_with_mixed_types_and_late_keys(file, blocks):
    path = file("log.jsonl", '{"text": 404}\n\n' * 120 + '{"text": "007", "count": 3}\n')
    assert read(path, "text", "count")[-2:] == [("404", 1), ("007", 3)]
    with pytest.raises(IntentoryError, match="line 3, is not one JSON object"):
        read(file("log.jsonl", '{"text": "a"}\n\n{"text": "b'))


def test_a_vague_column_is_a_speaker_only_if_it_names_both_sides(file):
    with pytest.raises(IntentoryError, match="--where Author=Customer"):
        read(file("chat.csv", "Author,text\nCustomer,hi\nAgent,hello\n"))
    assert read(file("posts.csv", "Author,text\nann,hi\nuser,hello\n"), "text") == ["hi", "hello"]


@pytest.mark.parametrize(
    ("cell", "time"),
    [
        ("2024-03-15", None),
        ("45366", None),
        ("2024-03-15 09:05:01", "09:05:01"),
        ("2024-03-15T09:05:01Z", "09:05:01"),
        ("2024-03-15T23:59:01.25-08:00", "23:59:01.25"),
        ("2024/3/15 9:05", "09:05"),
        ("3/15/24 11:05 PM", "23:05"),
        ("15/3/2024, 11:05:09 p. m.", "23:05:09"),
        ("March 15, 2024 11:05 p.m.", "23:05"),
        ("3/15/2024 11:05:09Z", "11:05:09"),
        ("3/15/24 12:05:09 AM", "00:05:09"),
        ("Fri, 15 Mar 2024 10:00:00 GMT", "10:00"),
        ("2024年3月15日下午3:00", "15:00"),
        ("20240315101500", "10:15"),
        ("45366.5", "12:00"),
        ("1710500000", "10:53:20"),
        ("1710500000123", "10:53:20.123"),
        ("1710500000123456789", "10:53:20.123456"),
        ("1710500000.25", "10:53:20.25"),
    ],
)
def test_times(cell, time, file):
    expected = time and datetime.fromisoformat(f"2024-03-15 {time}")
    assert read(file("log.tsv", f"query\tdate\na\t{cell}\nb\t"), "time") == [expected, None]


def test_a_time_of_day_beside_the_date(file):
    path = file("log.csv", "query,date,time\na,2024-03-15,9:05\nb,2024-03-15,")
    assert read(path, "time") == [datetime(2024, 3, 15, 9, 5), None]
    assert read(file("log.csv", "query,date,time\na,2024-03-15,31000"), "time") == [None]


EXPORTS = {
    "en": ("Top queries", "Clicks,Impressions,CTR,Position", "France", "Mobile"),
    "fr": ("Requêtes les plus fréquentes", "Clics,Impressions,CTR,Position", "France", "Mobile"),
    "tr": ("En çok yapılan sorgular", "Tıklamalar,Gösterimler,TO,Konum", "Fransa", "Mobil"),
    "ja": ("上位のクエリ", "クリック数,表示回数,CTR,掲載順位", "日本", "モバイル"),
}


@pytest.mark.parametrize("name", ["export.zip", "export", "export.xlsx"])
@pytest.mark.parametrize("language", EXPORTS)
def test_search_console_in_any_language(language, name, file, tmp_path):
    queries, measures, country, device = EXPORTS[language]
    tables = {
        "a": f"A,{measures}\n{country},40,1500,2%,3\n",
        "b": f"B,{measures}\n2024-03-02,30,1000,3%,3\n2024-03-01,10,500,2%,3\n",
        "c": f"C,{measures}\n{device},40,1500,2%,3\n",
        "d": f'{queries},{measures}\nshoes,30,1200,"2,5 %","3,5"\nboots,0,7,0%,9\n',
        "e": f"E,{measures}\nhttps://a.com,40,1500,2%,3\n",
        "f": "F,G\nx,y\n",
    }
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        for part, table in tables.items():
            archive.write(file(f"export/{part}.csv", table), f"{part}.csv")
    with Workbook(tmp_path / "export.xlsx") as workbook:
        for part, table in tables.items():
            pl.read_csv(table.encode()).write_excel(workbook, part)
    (source,) = each_source(tmp_path / name)
    assert read(source, "text", "count") == [("shoes", 1200), ("boots", 7)]
    daily = read_log(source, ReadOptions()).daily
    assert daily.rows() == [(date(2024, 3, 1), 500), (date(2024, 3, 2), 1000)]
    assert read_log(source, ReadOptions(count_column="none")).daily is None
    assert read_log(file("alone.csv", tables["d"]), ReadOptions()).daily is None
