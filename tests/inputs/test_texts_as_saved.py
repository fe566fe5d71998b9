"""Manuals, rules, settings and ontologies as people and their editors save them."""

from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from faultlore.ontology import load, read
from faultlore.reason.text import read_rule_file
from faultlore.workspace.layout import read_config

STEPS = ["Close the suction valve.", "Lift off the cover."]
MANUAL = f"# Cover replacement\n\n1. {STEPS[0]}\n2. {STEPS[1]}\n"
ENCODINGS = ["utf-8-sig", "utf-16"]


def steps(faultlore, name):
    return [step["text"] for step in faultlore("extract", "manual", name).json["steps"]]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_rules_and_settings_from_notepad(tmp_path, encoding):
    rules, text = tmp_path / "rules.swrl", "@prefix : <urn:x:> .\nÖl: A(?x)\n-> B(?x)\n"
    rules.write_text(text, "utf-8")
    clean = read_rule_file(rules, {})
    rules.write_text(text, encoding, newline="\r\n")
    assert len(clean) and read_rule_file(rules, {}) == clean
    (tmp_path / "faultlore.toml").write_text('scheme = "Öl"\n', encoding, newline="\r\n")
    assert read_config(tmp_path).scheme == "Öl"


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_catalog_from_notepad(tmp_path, encoding):
    (tmp_path / "a.ttl").write_text("<urn:a> <http://www.w3.org/2002/07/owl#imports> <urn:b> .")
    (tmp_path / "other.data").write_text("<urn:s> <urn:p> <urn:o> .")
    catalog = '<?xml version="1.0"?>\n<catalog><uri name="urn:b" uri="other.data"/></catalog>'
    (tmp_path / "catalog-v001.xml").write_text(catalog, encoding)
    assert "<urn:s>" in load([tmp_path / "a.ttl"]).triples["s"].to_pylist()


def test_obo_without_a_last_line_end(tmp_path):
    (tmp_path / "a.obo").write_text("format-version: 1.2\n\n[Term]\nid: P:1\nname: pump")
    assert '"pump"' in read(tmp_path / "a.obo").triples["o"].to_pylist()


@pytest.mark.parametrize(
    "text",
    [
        MANUAL.replace(" ", "\xa0"),
        f"---\ntitle: Pumps\n---\n{MANUAL}",
        f"```markdown\n{MANUAL}```\n",
        MANUAL.replace("1. ", "1.\t"),
    ],
)
def test_markdown_as_pasted(faultlore, text):
    Path("MANUAL.MD").write_text(text, "utf-16", newline="\r\n")
    assert steps(faultlore, "MANUAL.MD") == STEPS


def test_word_with_tracked_changes_and_content_controls(faultlore):
    document = docx.Document()
    document.add_heading("Cover replacement", 1)
    first, second = (document.add_paragraph(text, "List Number") for text in ("Close the ", ""))
    for paragraph, xml in (
        (first, "<w:del {}><w:r><w:delText>discharge</w:delText></w:r></w:del>"),
        (first, "<w:ins {}><w:r><w:t>suction valve.</w:t></w:r></w:ins>"),
        (second, "<w:sdt {}><w:sdtContent><w:r><w:t>Lift off</w:t></w:r></w:sdtContent></w:sdt>"),
        (second, "<w:moveFrom {}><w:r><w:t> the lid</w:t></w:r></w:moveFrom>"),
        (second, "<w:smartTag {}><w:r><w:t> the cover.</w:t></w:r></w:smartTag>"),
    ):
        paragraph._p.append(parse_xml(xml.format(nsdecls("w"))))
    document.save("MANUAL.DOCX")
    assert steps(faultlore, "MANUAL.DOCX") == STEPS


@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", b"{\\rtf1 1. Close it.}"), ("a.doc", b"\xd0\xcf\x11\xe0")]
)
def test_other_word_formats_are_refused_with_the_fix(faultlore, name, content):
    Path(name).write_bytes(content)
    ran = faultlore("extract", "manual", name)
    assert ran.status == 2
    assert "save it as one of those" in ran.err
