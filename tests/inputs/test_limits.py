"""Input past a limit ends a process that has little memory with one message, and status 2."""

import io
import struct
import sys
import zipfile

import docx
import openpyxl
import pypdfium2
import pytest

from faultlore.ontology import read
from faultlore.store.vetting import refuse_oversized

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on memory")

MEMORY = 1 << 30
DEEP = 50_000
SHEET, TEXTS, WORDS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "word/document.xml"
RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="urn:e:">{}</rdf:RDF>'
OWL = '<Ontology xmlns="http://www.w3.org/2002/07/owl#">{}</Ontology>'
MANCHESTER = "Prefix: : <urn:e:>\nOntology: <urn:o>\nClass: A "


def entities(count, uses):
    chain = "".join(f'<!ENTITY e{n} "{f"&e{n + 1};" * uses}">' for n in range(count))
    return f'<!DOCTYPE x [{chain}<!ENTITY e{count} "pump">]>'


LAUGHS = entities(12, 10)


def nested(opening, middle, closing, depth=DEEP):
    return opening * depth + middle + closing * depth


def zipped(members, template=None):
    if template:
        template.save(saved := io.BytesIO())
        with zipfile.ZipFile(saved) as old:
            members = {name: old.read(name) for name in old.namelist()} | members
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def xlsx(cells, **more):
    sheet = f"<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>"
    return zipped({SHEET: sheet, **more}, openpyxl.Workbook())


def ods(rows=1, columns=1, text="x", prolog="", sheets=1):
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    table = (
        f'<table:table table:name="A"><table:table-row table:number-rows-repeated="{rows}">'
        f'<table:table-cell office:value-type="string" table:number-columns-repeated="{columns}">'
        f"<text:p>{text}</text:p></table:table-cell></table:table-row></table:table>"
    )
    content = f"{prolog}<office:document-content {names}>{table * sheets}</office:document-content>"
    return zipped({"content.xml": content})


def declaring(size, archive):
    """The archive, saying that its last member has this size."""
    at = archive.rindex(b"PK\x01\x02") + 24
    return archive[:at] + struct.pack("<I", size) + archive[at + 4 :]


def pdf(pages):
    document = pypdfium2.PdfDocument.new()
    for _ in range(pages):
        document.new_page(10, 10).close()
    document.save(out := io.BytesIO())
    return out.getvalue()


def context_chain():
    terms = "".join(f'"t{n}": "t{n + 1}:x", ' for n in range(20_000))
    return '{"@context": {' + terms + '"t20000": "urn:x/"}, "t0": 1}'


def cell(place):
    return f"<c r={place!r}><v>1</v></c>"


# By command, each file's content (or its size) and what the refusal says.
CASES = {
    "add events": {
        "large.csv": (2_000_000_001, "larger than 2,000 MB"),
        "lines.csv": (lambda: "\n" * 50_000_001, "more than 50,000,000 lines"),
        "line.csv": (lambda: "," * 12_000_000, "more than 10,000,000 characters"),
        "columns.csv": (lambda: "x," * 17_000, "16,384 columns"),
        "area.csv": (lambda: "x," * 16_000 + "\nx,x" * 16_000, "250,000,000 cells"),
        "cell.csv": (lambda: "a,b\nc," + "x" * 200_000, "more than 32,767 characters"),
        "span.xls": (lambda: "<table><tr><td colspan=999999999>x", "16,384 columns"),
        "far.xlsx": (lambda: xlsx(cell("XFD1048576") + cell("A1")), "stray cells"),
        "growth.xlsx": (lambda: xlsx(" " * 60_000_000), "200 times its size"),
        "unpacked.xlsx": (lambda: declaring(1_000_000_001, xlsx("")), "more than 1,000 MB"),
        "understated.xlsx": (lambda: declaring(9, xlsx("", **{TEXTS: " " * 10**7})), "damaged"),
        "entities.xlsx": (lambda: xlsx("", **{TEXTS: LAUGHS + "<sst>&e0;</sst>"}), "XML entities"),
        "shared.xlsx": (
            lambda: xlsx(
                '<c t="s"><v>0</v></c>' * 100_000,
                **{TEXTS: f"<sst><si><t>{'x' * 30_000}</t></si></sst>"},
            ),
            "2,000 MB of text",
        ),
        "repeats.ods": (lambda: ods(1_000_000, 16_000), "50,000,000 cells"),
        "sheets.ods": (lambda: ods(1_000_000, 10, sheets=99), "50,000,000 cells"),
        "text.ods": (lambda: ods(1_000_000, 1, "x" * 30_000), "2,000 MB of text"),
        "spaces.ods": (lambda: ods(text='<text:s text:c="2000000000"/>'), "32,767 characters"),
        "entities.ods": (lambda: ods(text="&e0;", prolog=entities(DEEP, 1)), "XML entities"),
    },
    "add work-orders": {
        "deep.jsonl": (lambda: nested('{"a":', "1", "}"), "line 1: bad JSON"),
        "keys.jsonl": (lambda: "".join(f'{{"k{n}": 1}}\n' for n in range(DEEP)), "16,384 columns"),
        "text.txt": (lambda: "x" * 40_000, "32,767 characters"),
    },
    "add manual": {
        "large.pdf": (500_000_001, "larger than 500 MB"),
        "pages.pdf": (lambda: pdf(10_001), "10,000 pages"),
        "long.txt": (lambda: "word " * 10_000_001, "50,000,000 characters"),
        "deep.md": (lambda: "> " * DEEP + "1. Close it.", "nested more than 20 deep"),
        "growth.docx": (lambda: zipped({WORDS: " " * 60_000_000}), "200 times its size"),
        "entities.docx": (lambda: zipped({WORDS: LAUGHS}, docx.Document()), "XML entities"),
        "damaged.docx": (lambda: zipped({"_rels/.rels": "<a/>"}, docx.Document()), "Word document"),
        "deep.docx": (lambda: zipped({WORDS: nested("<a>", "", "</a>")}, docx.Document()), "depth"),
    },
    "add rdf": {"large.nt": (5_000_000_001, "larger than 5,000 MB")},
    "reason": {
        "large.ttl": (5_000_000_001, "larger than 5,000 MB"),
        "terms.nt": (lambda: nested("<a:a> <a:p> <<( ", "<a:a> <a:p> <a:a>", " )>>") + " .", "1.1"),
        "laughs.rdf": (lambda: LAUGHS + RDF.format("&e0;"), "amplification"),
        "laughs.owx": (lambda: LAUGHS + OWL.format("&e0;"), "amplification"),
        "chain.rdf": (lambda: entities(DEEP, 1) + RDF.format("&e0;"), "1,000 XML entities"),
        "deep.rdf": (lambda: RDF.format(nested("<A><p>", "", "</p></A>")), "1,000 deep"),
        "deep.owx": (lambda: OWL.format(nested("<A>", "", "</A>", 500)), "100 deep"),
        "deep.jsonld": (lambda: nested('{"urn:p":', "1", "}"), "1,000 deep"),
        "context.jsonld": (context_chain, "100 deep"),
        "deep.ofn": (lambda: nested("Ontology(", "", ")"), "100 deep"),
        "deep.omn": (lambda: MANCHESTER + "SubClassOf: " + "p some " * DEEP + "B", "100 deep"),
        "notes.omn": (lambda: MANCHESTER + nested("Annotations: ", "", 'p "x" '), "100 deep"),
        "large.swrl": (10_000_001, "larger than 10 MB"),
        "deep.swrl": (lambda: nested("(", "A", ")"), "50 deep"),
        "long.swrl": (lambda: "owl:Thing(?x) ^\n" * DEEP, "200 atoms"),
        "endless.swrl": (
            lambda: (
                "@prefix : <urn:e:> .\n-> n(a, 1)\n\nn(?x, ?n) ^ swrlb:add(?m, ?n, 1) -> n(?x, ?m)"
            ),
            "100 rounds",
        ),
    },
    "query": {
        "large.rq": (lambda: "ASK {}" + " " * 10**7, "larger than 10 MB"),
        "deep.rq": (lambda: "ASK " + nested("{", "", "}"), "100 deep"),
        "chain.rq": (lambda: "ASK { FILTER(" + "1+" * DEEP + "1) }", "2,000 patterns"),
        "unions.rq": (lambda: "ASK {" + "{} UNION " * DEEP + "{} }", "2,000 patterns"),
    },
}


@pytest.fixture(scope="module")
def workspace(faultlore_process, tmp_path_factory):
    folder = tmp_path_factory.mktemp("workspace")
    faultlore_process("init", folder, check=True)
    return folder


@pytest.fixture
def refusal(faultlore_process):
    def cap():
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))

    def run(*arguments):
        ran = faultlore_process(*arguments, preexec_fn=cap)
        assert ran.returncode == 2, ran.stderr[-500:]
        assert "Traceback" not in ran.stderr
        return ran.stderr

    return run


@pytest.mark.parametrize(("command", "name"), [(c, name) for c in CASES for name in CASES[c]])
def test_past_a_limit(refusal, workspace, tmp_path, command, name):
    content, cause = CASES[command][name]
    with (path := tmp_path / name).open("wb") as file:
        if isinstance(content, int):
            file.truncate(content)
        else:
            file.write(made.encode() if isinstance(made := content(), str) else made)
    message = refusal("-w", workspace, *command.split(), path)
    path.unlink()
    assert cause in message
    assert name in message


@pytest.mark.parametrize(("prolog", "cause"), [(LAUGHS, "amplification"), (None, "1,000 XML")])
def test_entities_in_a_catalog(refusal, tmp_path, prolog, cause):
    (tmp_path / "a.ttl").write_text("<urn:a> <http://www.w3.org/2002/07/owl#imports> <urn:b> .")
    (tmp_path / "catalog-v001.xml").write_text(f"{prolog or entities(DEEP, 1)}<a>&e0;</a>")
    assert cause in refusal("reason", tmp_path / "a.ttl")


def test_deep_settings(refusal, tmp_path):
    (tmp_path / "faultlore.toml").write_text("scheme = " + "[" * DEEP)
    assert "faultlore.toml" in refusal("-w", tmp_path, "status")


@pytest.mark.parametrize(
    ("text", "triples"),
    [
        ("<a:a> <a:p> " + nested("[ <a:p> ", "1", "]") + " .", DEEP + 1),
        ('<a:a> <a:p> """' + "<<( " * 200 + '""" .', 1),
        (RDF.format(nested("<A><p>", "", "</p></A>", 490) + "<A/>" * 2000), 2980),
        (nested('{"urn:p":', '"' + "[" * 2000 + '"', "}", 990), 990),
        (MANCHESTER + "SubClassOf: p some B " * 200, 6),
    ],
    ids=["turtle", "text", "xml", "json", "manchester"],
)
def test_what_is_within_the_limits_is_read(tmp_path, text, triples):
    (tmp_path / "file").write_text(text)
    assert len(read(tmp_path / "file").triples) == triples


def test_long_lists_of_values_are_no_chain():
    rows = "(ex:K-101 -1.5) " * 10_000
    assert refuse_oversized(f"SELECT * {{ VALUES (?a ?b) {{ {rows} }} }}") is None
