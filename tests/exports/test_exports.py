import csv
import io
import json
import re
import subprocess

import pytest
from lxml import html
from markdown_it import MarkdownIt

from payloadbench import locations
from payloadbench.analysis import wording
from payloadbench.analysis.comparison.compare import compare_all
from payloadbench.analysis.comparison.side import Side
from payloadbench.analysis.types import Question
from payloadbench.exports.files import export_comparisons, export_run
from payloadbench.exports.markdown import escape
from payloadbench.exports.web_page import FORMAT_COLOURS
from payloadbench.run import SchemaFiles
from tests.support.figures import figure, run_of, size

AWKWARD = [
    '"><script>alert(1)</script><img src=x>',
    "=SUM(A1:A2)",
    " @SUM(A1)",
    "[a](http://localhost) | **b** `c` _d_ ~~e~~ &amp; \\",
    "# one\n\n- two",
    "1. first",
    "- item",
    "../../x\r\nSet-Cookie: a=b",
]


def run_named(text, total=100):
    sizes = [size("json", 200, gzip=90, payload=text), size("avro", total, gzip=70, payload=text)]
    timings = [figure("python/json", 900, payload=text), figure("python/avro", 300, payload=text)]
    return run_of(sizes, timings, name=text, branch=text, notes=[text])


def exports(text, kind):
    schemas = [
        {"avro": SchemaFiles(files={text: source}, root=None, origin="uploaded")}
        for source in ("a", f"```\n{text}\n````")
    ]
    sides = [Side(run_named(text, 100 + n), schemas=schemas[n]) for n in range(2)]
    return export_run(sides[0].run, Question(), kind), export_comparisons(compare_all(sides), kind)


def as_shown(text):
    return re.sub(r"[\r\n]", " ", text).strip()


@pytest.mark.parametrize("text", AWKWARD)
def test_html_keeps_text_as_text_and_loads_nothing(text):
    for export in exports(text, "html"):
        page = html.fromstring(export.text)
        assert page.xpath("//script | //img | //link | //a | //*[@src or @href]") == []
        assert page.xpath("//svg//rect")
        assert text.split() == page.findtext(".//h1").split()


@pytest.mark.parametrize("text", AWKWARD)
def test_markdown_keeps_text_as_text(text):
    parser = MarkdownIt().enable(["table", "strikethrough"])
    assert html.fromstring(parser.render(escape(text))).text == as_shown(text)
    for export in exports(text, "md"):
        page = html.fromstring(parser.render(export.text))
        assert page.xpath("//script | //img | //a | //em | //s | //h1 | //ol") == []
        assert page.findtext(".//h2") == as_shown(text)
        assert as_shown(text) in page.xpath("//td/text()")


@pytest.mark.parametrize("text", AWKWARD)
def test_csv_has_no_live_formulas(text):
    for export in exports(text, "csv"):
        cells = [cell for row in csv.reader(io.StringIO(export.text)) for cell in row]
        assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
        assert any(as_shown(text) in cell for cell in cells)


@pytest.mark.parametrize("text", [*AWKWARD, "", "订单", "x" * 500])
def test_file_names_are_plain(text):
    assert re.fullmatch(r"payloadbench[a-z0-9-]{0,70}\.json", exports(text, "json")[0].name)


def test_csv_and_json_hold_the_figures_unrounded():
    rows = csv.DictReader(io.StringIO(exports("a", "csv")[0].text))
    avro = {row["metric"]: float(row["value"]) for row in rows if row["format"] == "avro"}
    assert avro == {"size": 100, "size_gzip": 70, "decode_read": 300}
    whole = json.loads(exports("a", "json")[0].text)
    assert whole["analysis"]["verdict"]["pick"]["format"] == "avro"
    assert len(whole["run"]["measurements"][0]["samples"]) == 6


def test_one_slow_codec_does_not_flatten_the_chart():
    times = {"json": 100, "avro": 80, "cbor": 60, "xml": 90_000}
    run = run_of([size("json", 9)], [figure(f"python/{name}", ns) for name, ns in times.items()])
    page = html.fromstring(export_run(run, Question(), "html").text)
    (chart,) = page.xpath("//svg[@aria-label='Decode and read']")
    widths = [float(width[:-1]) for width in chart.xpath(".//rect[@class='mark']/@width")]
    assert widths[0] / widths[2] == pytest.approx(0.6, abs=0.01)
    assert widths[0] > 40
    assert len(chart.xpath(".//line[@class='cut']")) == 1


def test_the_report_has_the_colours_of_the_pages():
    source = (locations.sources() / "web/src/lib/formats.ts").read_text()
    found = re.findall(r'\["([\w-]+)", \{[^}]*light: "(#\w+)", dark: "(#\w+)"', source)
    ours = {name: shades for name, shades in FORMAT_COLOURS.items() if name != "other"}
    assert {name: (light, dark) for name, light, dark in found} == ours


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (wording.byte_count(999), "999 B"),
        (wording.byte_count(999_600), "1.00 MB"),
        (wording.byte_count(41.25), "41.3 B"),
        (wording.duration(0.296), "0.296 ns"),
        (wording.duration(4.5e12), "4,500 s"),
        (wording.percent(0.9996), "over 99.9%"),
        (wording.percent(0.0004), "under 0.1%"),
    ],
)
def test_figures_round_without_misleading(written, expected):
    assert written == expected


def test_runs_of_one_name_are_told_apart():
    sides = [Side(run_of([size("json", 100 + n)], name="nightly", id=f"r{n}")) for n in range(3)]
    text = export_comparisons(compare_all(sides), "md").text
    assert re.findall(r"^#+ Sizes: (.*)", text, re.M) == ["B, nightly", "C, nightly"]
    assert "C, nightly, run r2" in text


def test_exports_round_as_the_pages_do(js_runner):
    sizes = [*range(995, 2000, 5), 41.25, 12_350, 999_499, 999_500, 1_005_000]
    ratios = [n / 400 for n in range(1, 900) if n != 400]
    script = f"""
        const {{ bytes, change }} = await import(process.argv[1]);
        console.log(JSON.stringify([{sizes}.map(bytes), {ratios}.map(change)]));
    """
    source = (locations.sources() / "web/src/lib/numbers.ts").as_uri()
    node = ["node", "--input-type=module", "-e", script, source]
    shown = subprocess.run(node, capture_output=True, text=True, check=True).stdout
    assert json.loads(shown.replace("\N{MINUS SIGN}", "-")) == [
        [wording.byte_count(each) for each in sizes],
        [wording.signed_percent(1, each) for each in ratios],
    ]
