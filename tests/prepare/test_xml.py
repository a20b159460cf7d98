"""XML as a payload: its own size, its values, and the types that a schema gives them."""

import json
import re
from xml.sax.saxutils import escape, quoteattr

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from payloadbench.errors import InputError, LimitError
from payloadbench.limits import Limits
from payloadbench.prepare.encoders import without_marks
from tests.support.prepared import USUAL_FORMATS, prepare_files, read_file

ORDER = """<?xml version="1.0" encoding="UTF-8"?>
<!-- Exported nightly -->
<order xmlns="urn:shop" xmlns:g='urn:gift'
       id="17" paid="true">
  <zip>02134</zip>
  <total currency="EUR">12.50</total>
  <g:note><![CDATA[a < b]]></g:note>
  <lines>
    <line sku="A&amp;B" count="2"><weight>0.5</weight></line>
    <line sku="C" count="1"><weight></weight></line>
  </lines>
</order>
"""
OWN = (
    b'<?xml version="1.0" encoding="UTF-8"?>'
    b'<order xmlns="urn:shop" xmlns:g=\'urn:gift\' id="17" paid="true"><zip>02134</zip>'
    b'<total currency="EUR">12.50</total><g:note><![CDATA[a < b]]></g:note><lines>'
    b'<line sku="A&amp;B" count="2"><weight>0.5</weight></line>'
    b'<line sku="C" count="1"><weight></weight></line></lines></order>'
)
DOCUMENT = {
    "id": 17,
    "paid": True,
    "zip": "02134",
    "total": {"currency": "EUR", "value": "12.50"},
    "note": "a < b",
    "lines": [{"sku": "A&B", "count": 2, "weight": 0.5}, {"sku": "C", "count": 1, "weight": None}],
}
XSI = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'


def xsd(body, attributes=""):
    return f'<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" {attributes}>{body}</xs:schema>'


SHOP = {
    "shop/order.xsd": xsd(
        """<xs:include schemaLocation="https://shop.test/types/money.xsd"/>
        <xs:element name="order"><xs:complexType>
          <xs:sequence>
            <xs:element name="zip" type="xs:string"/>
            <xs:element name="total" type="Money"/>
            <xs:element name="state" minOccurs="0"><xs:simpleType><xs:restriction base="xs:token">
              <xs:enumeration value="open"/><xs:enumeration value="sent"/>
            </xs:restriction></xs:simpleType></xs:element>
            <xs:element name="at" type="xs:dateTime" minOccurs="0"/>
            <xs:element name="extra" minOccurs="0"/>
            <xs:element name="line" type="xs:int" maxOccurs="unbounded"/>
            <xs:any namespace="##other" processContents="lax" minOccurs="0"/>
          </xs:sequence>
          <xs:attribute name="id" type="xs:long" use="required"/>
          <xs:attribute name="paid" type="xs:boolean"/>
        </xs:complexType></xs:element>""",
        'xmlns="urn:shop" targetNamespace="urn:shop" elementFormDefault="qualified"',
    ),
    "money.xsd": xsd(
        """<xs:complexType name="Money"><xs:simpleContent><xs:extension base="xs:decimal">
          <xs:attribute name="currency" type="xs:string"/>
        </xs:extension></xs:simpleContent></xs:complexType>"""
    ),
}
TYPED = (
    '<order xmlns="urn:shop" id="17" paid="1"><zip>90210</zip><total currency="EUR">12.50</total>'
    '<state>open</state><at>2026-03-05T10:00:00Z</at><line>007</line><x xmlns="urn:x">5</x></order>'
)


def document(text, schemas=None, **options):
    (found,) = read_file("a.xml", text, schemas, **options).documents
    return json.dumps(found)


def assert_exact(prepared):
    assert not prepared.skipped
    assert {(each.size.format, each.size.fidelity) for each in prepared.encoded} == {
        (format_, "exact") for format_ in USUAL_FORMATS
    }


def test_the_size_is_of_the_upload_without_indentation():
    prepared = prepare_files({"order.xml": ORDER})
    assert_exact(prepared)
    assert (prepared.of("xml").bundle.messages, prepared.size("xml").bytes) == ([OWN], len(OWN))
    assert json.loads(prepared.of("json").bundle.messages[0]) == DOCUMENT
    assert (prepared.read.payloads[0].kind, prepared.read.payloads[0].format) == ("XML", "xml")
    notes = " ".join(prepared.read.notes)
    assert "comments in order.xml" in notes and "numbers in zip, total stay text" in notes
    timed = without_marks(prepared.of("xml").bundle, prepared.schemas["xml"])
    assert timed.messages[0].startswith(b"<payload><id>17</id>")


@pytest.mark.parametrize(
    ("encoding", "declared"),
    [("utf-8-sig", "UTF-8"), ("utf-16", "UTF-16"), ("utf-8", "utf-16"), ("utf-16-be", "UTF-8")],
)
def test_it_is_the_same_however_it_was_saved(encoding, declared):
    saved = ("\n" + ORDER.replace("UTF-8", declared)).replace("\n", "\r\n").encode(encoding)
    payload = read_file("ORDER.TXT", saved)
    assert (payload.documents, payload.markup.messages) == ([DOCUMENT], [OWN])


def test_a_declared_encoding_is_kept():
    saved = '<?xml version="1.0" encoding="ISO-8859-1"?><a b="é"/>'.encode("latin-1")
    payload = read_file("a.xml", saved)
    assert (payload.documents, payload.markup.messages) == ([{"b": "é"}], [saved])


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        ("1|-20", [1, -20]),
        ("1|2.5", [1, 2.5]),
        ("1.0|2.5", [1.0, 2.5]),
        ("true|false", [True, False]),
        ("7|", [7, None]),
        *((texts, texts.split("|")) for texts in ("1|007", "1|2.0", "1.50|2.5", "+1|2", "-0|1")),
        *(
            (texts, texts.split("|"))
            for texts in ("1e3|1", "True|false", " 1|2", "nan|inf", "\u0661|2")
        ),
        *((texts, texts.split("|")) for texts in (f"{2**64}|1", f"{2**53 + 1}|0.5", "1|true")),
    ],
)
def test_text_gets_a_type_only_where_it_comes_back_as_written(texts, values):
    elements = "".join(f"<n>{text}</n>" for text in texts.split("|"))
    assert document(f"<a>{elements}</a>") == json.dumps({"n": values})


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("<a>1</a>", {"a": 1}),
        ('<a id="x"><id>y</id></a>', {"@id": "x", "id": "y"}),
        ('<a value="x">y</a>', {"value": "x", "#text": "y"}),
        ('<a xmlns:m="urn:m"><t>x</t><m:t>y</m:t></a>', {"t": "x", "m:t": "y"}),
        ("<a><b><c>x</c></b><b><c>y</c><c>z</c></b><b>\n</b></a>", {"b": [["x"], ["y", "z"], []]}),
        ("<a> <b> </b> <c/> </a>", {"b": " ", "c": ""}),
        ("<p>x <b>y</b> <b>z</b></p>", {"content": ["x ", {"b": "y"}, " ", {"b": "z"}]}),
        ("<a><k>x</k><v>1</v><k>y</k></a>", {"content": [{"k": "x"}, {"v": 1}, {"k": "y"}]}),
        (
            f'<a {XSI} xsi:schemaLocation="u a.xsd"><n xsi:nil="true"/><n>1</n></a>',
            {"n": [None, 1]},
        ),
        ('<n k="1"><n k="2"><n k="x"/></n></n>', {"k": "1", "n": {"k": "2", "n": {"k": "x"}}}),
        ('<!DOCTYPE a SYSTEM "a.dtd"><a><b>&lt;&#233;</b></a>', {"b": "<é"}),
    ],
)
def test_elements_become_what_one_would_write_in_json(text, right):
    assert document(text) == json.dumps(right)


def test_messages_and_files_share_one_layout():
    lines = '<?xml version="1.0"?><a><n>1</n></a>\n<?xml version="1.0"?><a><n>2</n></a>\n'
    prepared = prepare_files({"one.xml": lines, "two.xml": "<a><n>3</n><n>04</n></a>"})
    assert prepared.of("json").bundle.messages == [b'{"n":["1"]}', b'{"n":["2"]}']
    assert prepared.of("xml").bundle.messages == lines.encode().splitlines()


def test_a_sweep_keeps_the_layout():
    prepared = prepare_files({"order.xml": ORDER}, sweep=[2, 40])
    assert_exact(prepared)
    assert prepared.size("xml", 2).bytes == prepared.size("xml").bytes
    lines = etree.fromstring(prepared.of("xml", 40).bundle.messages[0]).find("{urn:shop}lines")
    assert [line.keys() for line in lines] == [["sku", "count"]] * 40


_TEXT = st.sampled_from(["", "", " ", "\n  ", "1", "2.5", "007", "true", "a <&> b", "é]]>"])
_NAME = st.sampled_from(["a", "b", "value", "content", "m:a"])


def _element(children):
    def written(name, attributes, text, inner):
        start = "".join(f" {key}={quoteattr(value)}" for key, value in attributes.items())
        body = "".join(child + escape(tail) for child, tail in inner)
        return f"<{name}{start}>{escape(text)}{body}</{name}>"

    inner = st.lists(st.tuples(children, _TEXT), max_size=4)
    return st.builds(written, _NAME, st.dictionaries(_NAME, _TEXT, max_size=2), _TEXT, inner)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.recursive(st.just(""), _element, max_leaves=12))
def test_a_document_has_all_that_its_xml_says(body):
    def canonical(data):
        return etree.canonicalize(data.decode(), rewrite_prefixes=True)

    text = f'<r xmlns:m="urn:m">{body}</r>'
    markup = read_file("a.xml", text).markup
    (own,), (found,) = markup.messages, markup.documents
    assert canonical(markup.write(found)) == canonical(own)
    assert b"".join(own.split()) == b"".join(text.encode().split())


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("<a>\n<b></a>", "line 2, column 8: Opening and ending tag mismatch"),
        ("<a/>\n\n<a><b>", "line 3, .*Premature end"),
        ("<a>fish & chips</a>", "line 1, column 10"),
        ("<m:a/>", "prefix m on a is not defined"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "e.txt">]><a>&e;</a>', "declares an entity"),
        ('<!DOCTYPE a [<!ENTITY e "x"><!ENTITY f "&e;&e;">]><a b="&f;"/>', "declares an entity"),
        ('<!DOCTYPE a SYSTEM "a.dtd"><a b="&nbsp;"/>', "&nbsp; needs its DTD"),
        ("<!DOCTYPE html><html></html>", "an HTML page"),
    ],
)
def test_a_refusal_names_the_cause(text, error):
    with pytest.raises(InputError) as raised:
        read_file("a.xml", text)
    assert re.search(error, raised.value.detail)


@pytest.mark.parametrize(
    ("text", "limit"),
    [("<a>" * n + "</a>" * n, "DEPTH") for n in (300, 3000)]
    + [(f"<a>{'<b/>' * 999}</a>", "VALUES")],
    ids=["deep", "deeper", "many"],
)
def test_limits_hold(text, limit):
    with pytest.raises(LimitError, match=f"PAYLOADBENCH_MAX_{limit}"):
        prepare_files({"a.xml": text}, limits=Limits(max_values=500 if limit == "VALUES" else 9999))


def test_an_xsd_supplies_the_types():
    prepared = prepare_files({"order.xml": TYPED}, SHOP)
    assert_exact(prepared)
    assert prepared.of("xml").bundle.messages == [TYPED.encode()]
    assert prepared.of("json").bundle.messages[0] == (
        b'{"id":17,"paid":true,"zip":"90210","total":{"currency":"EUR","value":12.5},'
        b'"state":"open","at":"2026-03-05T10:00:00Z","line":[7],"x":5}'
    )
    proto = prepared.schema_text("protobuf")
    for line in ("int64 id", "string zip", "repeated int32 line", "Timestamp at", "enum "):
        assert line in proto
    assert prepared.schemas["protobuf"].origin == "derived"


def test_an_xsd_alone_gives_a_sample_that_it_accepts(tmp_path):
    prepared = prepare_files({}, SHOP)
    assert_exact(prepared)
    (tmp_path / "money.xsd").write_text(SHOP["money.xsd"])
    (tmp_path / "a.xsd").write_text(SHOP["shop/order.xsd"].replace("https://shop.test/types/", ""))
    sample = etree.fromstring(prepared.of("xml").bundle.messages[0])
    etree.XMLSchema(file=tmp_path / "a.xsd").assertValid(sample)


def test_an_xsd_may_declare_entities_but_not_use_them():
    head, element = '<!DOCTYPE schema [<!ENTITY t "xs:int">]>', '<xs:element name="a" type="%s"/>'
    assert document("<a>07</a>", {"a.xsd": head + xsd(element % "xs:int")}) == '{"a": 7}'
    with pytest.raises(InputError, match="Entity 't' not defined"):
        document("<a>07</a>", {"a.xsd": head + xsd(element % "&t;")})


def test_a_wsdl_types_what_is_in_a_soap_envelope():
    schema = xsd(
        """<xs:element name="Found" type="t:Base"/>
        <xs:complexType name="Base"><xs:attribute name="id" type="xs:string"/></xs:complexType>
        <xs:complexType name="More"><xs:complexContent><xs:extension base="t:Base"><xs:sequence>
          <xs:element name="sum" type="xs:decimal" maxOccurs="2"/>
        </xs:sequence></xs:extension></xs:complexContent></xs:complexType>""",
        'targetNamespace="urn:t"',
    )
    wsdl = {"t.wsdl": f'<definitions xmlns:t="urn:t"><types>{schema}</types></definitions>'}
    found = f'<t:Found xmlns:t="urn:t" {XSI} id="1" xsi:type="t:More"><sum>%s</sum></t:Found>'
    soap = f'<s:Envelope xmlns:s="urn:soap"><s:Body>{found}</s:Body></s:Envelope>'
    assert document(soap % "1.50", wsdl) == '{"Body": {"Found": {"id": "1", "sum": [1.5]}}}'
    long = "99999999999999.99"
    inner = document(soap % long, wsdl, payload_path="Envelope.Body.Found")
    assert inner == json.dumps({"id": "1", "sum": [long]})


@pytest.mark.parametrize(
    ("payload", "schemas", "error"),
    [
        (TYPED.replace("007", "seven"), SHOP, r"XML schema at line\[0\]: expected"),
        (TYPED.replace("urn:shop", "urn:other"), SHOP, "has the root {urn:other}order"),
        (TYPED, {"order.xsd": SHOP["shop/order.xsd"]}, 'needs "https://shop.test/types/money.xsd"'),
        (TYPED, {"a.xsd": xsd('<xs:element name="a" type="B"/>')}, "a.xsd: unknown type"),
        (TYPED, {"a.xsd": "<xs:schema"}, "a.xsd: .*line 1"),
        (TYPED, {n: t.replace(' base="xs:token"', "") for n, t in SHOP.items()}, "with no base"),
    ],
    ids=["value", "namespace", "include", "type", "syntax", "base"],
)
def test_what_contradicts_an_xsd_is_named(payload, schemas, error):
    with pytest.raises(InputError, match=error):
        prepare_files({"a.xml": payload}, schemas)


def test_another_language_says_what_is_a_list_or_a_number():
    proto = """syntax = "proto3";
    message Line { string sku = 1; double price = 2; }
    message Order { string zip = 1; repeated Line lines = 2; repeated string tags = 3; }"""
    text = '<order zip="90210"><lines><line sku="7" price="2.50"/></lines><tag>1</tag></order>'
    right = {"zip": "90210", "lines": [{"sku": "7", "price": 2.5}], "tags": ["1"]}
    assert document(text, {"a.proto": proto}) == json.dumps(right)
    assert_exact(prepare_files({"a.xml": text}, {"a.proto": proto}))
