import json
from pathlib import Path

import docx
import pytest
from reportlab.pdfgen.canvas import Canvas

REMOVAL = [
    "Close the suction valve (1).",
    "Using a torque wrench, loosen the four cover bolts (2) a quarter turn at a time.",
    "Lift off the cover.",
]
INSTALLATION = ["Fit a new gasket.", "Tighten the bolts to 40 Nm."]
WARNING = "The casing may be hot."


def write_pdf(path):
    pages = [
        [
            ("Helvetica-Bold", 72, "3-1. COVER REPLACEMENT"),
            ("Helvetica-Bold", 72, "a. Removal"),
            ("Helvetica", 72, f"1. {REMOVAL[0]}"),
            ("Helvetica-Bold", 280, "WARNING"),
            ("Helvetica", 150, WARNING),
            ("Helvetica", 72, "2. Using a torque wrench, loosen the four cover bolts"),
        ],
        [
            ("Helvetica-Bold", 72, "3-1. COVER REPLACEMENT (Cont'd)"),
            ("Helvetica", 84, "(2) a quarter turn at a time."),
            ("Helvetica", 72, "Figure 3-1. Cover"),
            ("Helvetica", 72, f"3, {REMOVAL[2]}"),
            ("Helvetica-Bold", 72, "b. Installation"),
            ("Helvetica", 72, f"l. {INSTALLATION[0]}"),
        ],
        [("Helvetica", 72, f"2. {INSTALLATION[1]}")],
    ]
    canvas = Canvas(str(path))
    for number, lines in enumerate(pages, 1):
        canvas.drawString(72, 810, "ACME pump handbook, revision 4")
        canvas.drawString(280, 40, f"Page {number} of 3")
        for row, (font, left, text) in enumerate(lines):
            canvas.setFont(font, 10)
            canvas.drawString(left, 760 - 24 * row, text)
        canvas.showPage()
    canvas.save()


def write_docx(path):
    document = docx.Document()
    document.add_heading("3-1. COVER REPLACEMENT", 1)
    numbering = document.part.numbering_part.element
    for title, steps in (("a. Removal", REMOVAL), ("b. Installation", INSTALLATION)):
        document.add_heading(title, 2)
        style = document.styles["List Number"].element.pPr.numPr.numId.val
        own = numbering.add_num(numbering.num_having_numId(style).abstractNumId.val).numId
        for step in steps:
            if step == REMOVAL[1]:
                document.add_paragraph(f"WARNING: {WARNING}")
            paragraph = document.add_paragraph(step, "List Number")
            paragraph._p.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = own
    document.save(path)


def write_markdown(path):
    path.write_text(
        f"# Pump handbook\n## 3-1. COVER REPLACEMENT\n### a. Removal\n1. {REMOVAL[0]}\n"
        f"1. {REMOVAL[1]}\n\n   > **Warning:** {WARNING}\n1. {REMOVAL[2]}\n"
        "### b. Installation\n1) Fit a **new**\n   gasket.\n2) Tighten the bolts to 40 Nm.\n"
    )


def write_text(path):
    text = (
        f"3-1. COVER REPLACEMENT\n\na. Removal\n\nStep 1. {REMOVAL[0]}\nWARNING - {WARNING}\n"
        "Step 2. Using a torque wrench, loosen the four cover bolts\n"
        "  (2) a quarter turn at a time.\n"
        f"Step 3. {REMOVAL[2]}\n\nb. Installation\n(1) {INSTALLATION[0]}\n(2) {INSTALLATION[1]}\n"
    )
    path.write_text(text, "utf-16", newline="\r\n")


def extracted(faultlore, file):
    ran = faultlore("extract", "manual", file)
    assert ran.status == 0, ran.err
    return [json.loads(line) for line in ran.out.splitlines()]


def steps(procedure):
    return [step["text"] for step in procedure["steps"]]


@pytest.mark.parametrize(
    ("name", "write"),
    [("m.pdf", write_pdf), ("m.docx", write_docx), ("m.md", write_markdown), ("m.txt", write_text)],
)
def test_every_format_gives_the_same_procedures(faultlore, name, write):
    write(Path(name))
    found = extracted(faultlore, name)
    assert [(one["job"], one["unit"], steps(one)) for one in found] == [
        ("3-1. COVER REPLACEMENT", "a. Removal", REMOVAL),
        ("3-1. COVER REPLACEMENT", "b. Installation", INSTALLATION),
    ]
    first, second, third = found[0]["steps"]
    assert second["notices"] == [{"signal": "warning", "text": WARNING}]
    assert first["notices"] == third["notices"] == []
    assert (second["parts"], second["tools"]) == (["cover bolts"], ["torque wrench"])


def test_two_columns_are_read_one_after_the_other(faultlore):
    canvas = Canvas("m.pdf")
    canvas.setFont("Helvetica", 10)
    texts = [f"Tighten the bolt in position {n} of the flange." for n in range(1, 13)]
    for n, text in enumerate(texts):
        canvas.drawString(60 + 260 * (n // 6), 760 - 14 * (n % 6), f"{n + 1}. {text}")
    canvas.save()
    assert [steps(one) for one in extracted(faultlore, "m.pdf")] == [texts]


def test_contents_and_parts_lists_are_no_procedures(faultlore):
    Path("m.md").write_text(
        "# Pump\n1. Removal .... 4\n2. Repair .... 6\n## Kit\n1. Gasket\n2. Bolt\n"
    )
    assert extracted(faultlore, "m.md") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "To clean the optics, first wipe the grating, then the reflector.",
            ["wipe the grating", "the reflector"],
        ),
        (
            "Before opening the guard, switch off the motor. Then oil the chain.",
            ["switch off the motor", "opening the guard", "oil the chain"],
        ),
        ("清洁光栅时，先关闭设备电源，然后用软布擦拭光栅。", ["关闭设备电源", "用软布擦拭光栅"]),
    ],
)
def test_steps_told_in_prose(faultlore, text, expected):
    Path("m.md").write_text(f"# Optics\n{text}\n", "utf-8")
    assert [steps(one) for one in extracted(faultlore, "m.md")] == [expected]


def test_unreadable_files_get_a_clear_message(site):
    canvas = Canvas("scan.pdf")
    canvas.rect(50, 50, 400, 600, fill=1)
    canvas.save()
    Path("cut.pdf").write_bytes(Path("scan.pdf").read_bytes()[:200])
    Path("odd.docx").write_bytes(b"PK\x03\x04 no")
    for name, cause in {"scan.pdf": "OCR", "cut.pdf": "damaged", "odd.docx": "Word"}.items():
        ran = site.run("add", "manual", name)
        assert ran.status == 2
        assert name in ran.err
        assert cause in ran.err


def test_shapes_find_missing_steps_and_broken_or_circular_chains(site):
    site.add(
        "manual", "m.txt", "OIL CHANGE\n1. Drain the oil.\n2. Fit the plug.\n4. Fill the sump.\n"
    )
    assert [(f["check"], f["source"]) for f in site.findings()] == [("missing-step", "m.txt")]
    site.turtle(
        "ontologies/own.ttl",
        """:unit a proc:Unit ; proc:firstStep :a . :empty a proc:Unit .
        :a a proc:Operation ; proc:nextStep :b . :b a proc:Operation ; proc:nextStep :a .
        :lost a proc:Operation .""",
    )
    found = {
        (f["check"], f["focus"].split("#")[-1]) for f in site.findings() if f["level"] == "error"
    }
    assert found == {
        ("circular-chain", "a>"),
        ("circular-chain", "b>"),
        ("broken-chain", "lost>"),
        ("broken-chain", "empty>"),
    }


def test_a_scanned_army_manual(faultlore, data):
    found = extracted(faultlore, data / "manuals/tm-9-2320-362-14-p.pdf")
    sizes = {(one["job"][:4], one["unit"][:1]): len(one["steps"]) for one in found}
    assert [sizes[key] for key in (("3-26", "a"), ("3-26", "b"), ("3-19", "a"))] == [17, 22, 4]
    assert not any("362-14&P" in text for one in found if one["page"] > 50 for text in steps(one))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.txt", "2. GLAND\n2.1 Stop the pump.\n2.2 Remove the nuts.\n2.3 Call the fitter."),
        ("m.txt", "GLAND\n1. STOP THE PUMP\n2. REMOVE THE NUTS\n3. CALL THE FITTER"),
        (
            "m.md",
            "# Gland\n## Step 1: Stop the pump\n## Step 2: Remove\nthe nuts\n"
            "## Step 3: Call the fitter",
        ),
        (
            "m.md",
            "# Gland\n- Stop the pump.\n- Remove the nuts.\n- Call the fitter.\n"
            "# Parts list\n1. Check valve\n2. Drain plug",
        ),
        (
            "m.md",
            "# Gland\n|Step|Action|\n|-|-|\n|1|Stop the pump|\n|2|Remove the nuts|\n"
            "|3|Call the fitter|",
        ),
    ],
)
def test_other_ways_to_list_steps(faultlore, name, text):
    Path(name).write_text(text)
    [found] = extracted(faultlore, name)
    assert "gland" in found["job"].lower()
    assert [step.lower().rstrip(".") for step in steps(found)] == [
        "stop the pump",
        "remove the nuts",
        "call the fitter",
    ]
