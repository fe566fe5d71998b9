"""The standard forms, and people's variations on them, give each column its role."""

import json
from pathlib import Path

import pytest

LAYOUTS = Path(__file__).with_name("layouts")
CELLS = {
    "i": "Feed pump",
    "f": "Deliver water to the boiler",
    "m": "Seal leaks at the shaft",
    "e": "Water on the floor",
    "c": "Worn seal faces",
    "s": "7",
    "o": "3",
    "d": "4",
    "r": "84",
    "k": "Weekly walk round",
    "a": "Fit a cartridge seal",
    "n": "A-1",
    "x": "Something else entirely",
    "1": "1",
    "y": "Y",
    "-": "",
}
ROLES = {
    "i": "item",
    "f": "function",
    "m": "failure_mode",
    "e": "effect",
    "c": "cause",
    "s": "severity",
    "o": "occurrence",
    "d": "detection",
    "r": "rpn",
    "k": "control",
    "a": "action",
    "n": "id",
}
# A letter of CELLS for each column, the header's rows, and its merged ranges.
FORMS = {
    "AIAG 4th edition, process": (
        "ifmesyckokdraxa1111",
        "Process Step / Function|Requirement|Potential Failure Mode|Potential Effect(s) of Failure"
        "|Severity|Classification|Potential Cause(s) of Failure|Current Process||||RPN"
        "|Recommended Action|Responsibility & Target Completion Date|Action Results\n"
        "|||||||Controls Prevention|Occurrence|Controls Detection|Detection||||"
        "Actions Taken & Effective Date|Severity|Occurrence|Detection|RPN",
        ["H1:K1", "O1:S1"],
    ),
    "AIAG 3rd edition, design": (
        "imesycokkdraxa1111",
        "Item /¶Function|Potential¶Failure¶Mode|Potential¶Effect(s) of¶Failure|S¶e¶v|C¶l¶a¶s¶s"
        "|Potential Cause(s)/¶Mechanism(s)¶of Failure|O¶c¶c¶u¶r|Current Design Controls Prevention"
        "|Current Design Controls Detection|D¶e¶t¶e¶c|R.¶P.¶N.|Recommended Action(s)"
        "|Responsibility|Actions Taken|Sev|Occ|Det|RPN",
        [],
    ),
    "a header typed over three rows": (
        "imescokdr",
        "Process|Potential|Potential||Potential||Current\n"
        "Step|Failure|Effects of|SEV|Causes of|OCC|Process|DET|RPN\n"
        "|Mode|Failure||Failure||Controls",
        [],
    ),
    "AIAG-VDA, process": (
        "niixxfxesmckokdyyaaxx111y",
        "|STRUCTURE ANALYSIS (STEP 2)|||FUNCTION ANALYSIS (STEP 3)|||FAILURE ANALYSIS (STEP 4)||||"
        "RISK ANALYSIS (STEP 5)||||||OPTIMIZATION (STEP 6)\n"
        "Issue #|1. Process Item¶System, Subsystem, Part Element or Name of Process"
        "|2. Process Step¶Station No. and Name of Focus Element|3. Process Work Element¶4M Type"
        "|1. Function of the Process Item¶Function of System, Subsystem, Part Element or Process"
        "|2. Function of the Process Step and Product Characteristic¶(Quantitative value is "
        "optional)|3. Function of the Process Work Element and Process Characteristic"
        "|1. Failure Effects (FE) to the Next Higher Level Element and/or End User"
        "|Severity (S) of FE|2. Failure Mode (FM) of the Process Step"
        "|3. Failure Cause (FC) of the Work Element|Current Prevention Control (PC) of FC"
        "|Occurrence (O) of FC|Current Detection Controls (DC) of FC or FM|Detection (D) of FC/FM"
        "|PFMEA AP|Special Characteristics|Prevention Action|Detection Action"
        "|Responsible Person's Name|Status|Severity (S)|Occurrence (O)|Detection (D)|PFMEA AP",
        ["B1:D1", "E1:G1", "H1:K1", "L1:Q1", "R1:Y1"],
    ),
    "AIAG-VDA, design": (
        "iixxfxesmckokdyaa",
        "1. Next Higher Level|2. Focus Element|3. Next Lower Level or Characteristic Type"
        "|1. Next Higher Level Function and Requirement|2. Focus Element Function and Requirement"
        "|3. Next Lower Level Function and Requirement or Characteristic"
        "|1. Failure Effects (FE) to the Next Higher Level Element and/or End User"
        "|Severity (S) of FE|2. Failure Mode (FM) of the Focus Element"
        "|3. Failure Cause (FC) of the Next Lower Element or Characteristic"
        "|Current Prevention Control (PC) of FC|Occurrence (O) of FC"
        "|Current Detection Controls (DC) of FC or FM|Detection (D) of FC/FM|DFMEA AP"
        "|DFMEA Preventive Action|DFMEA Detection Action",
        [],
    ),
    "MIL-STD-1629A, task 101": (
        "nifmxeeekksx",
        "IDENTIFICATION NUMBER|ITEM/FUNCTIONAL IDENTIFICATION (NOMENCLATURE)|FUNCTION"
        "|FAILURE MODES AND CAUSES|MISSION PHASE/OPERATIONAL MODE|FAILURE EFFECTS|||"
        "FAILURE DETECTION METHOD|COMPENSATING PROVISIONS|SEVERITY CLASS|REMARKS\n"
        "|||||LOCAL EFFECTS|NEXT HIGHER LEVEL|END EFFECTS",
        ["F1:H1"],
    ),
    "MIL-STD-1629A, task 102": (
        "nifmcs11111eee",
        "ID No.|Item|Function|Failure Mode|Failure Cause|Severity Class"
        "|Failure Effect Probability (β)|Failure Mode Ratio (α)|Failure Rate (λp)"
        "|Operating Time (t)|Failure Mode Criticality (Cm)"
        "|Local Effect|Next Higher Level|End Effect",
        [],
    ),
    "RCM information and decision sheet": (
        "f1xyme-yyyya",
        "Function|F|Functional Failure|FF|Failure Mode (Cause of Failure)"
        "|Failure Effect (What happens when it fails)||H|S|E|O|Proposed Task",
        [],
    ),
    "questions under the headers": (
        "imescokdra",
        "Process Step/Input|Potential Failure Mode|Potential Failure Effects|SEV|Potential Causes"
        "|OCC|Current Controls|DET|RPN|Actions Recommended\n"
        "What is the process step under investigation?|In what ways does the key input go wrong?"
        "|What is the impact on the customer?|How severe is the effect to the customer?"
        "|What causes the key input to go wrong?|How often does the cause occur?"
        "|What controls prevent the cause?|How well can you detect the cause?|"
        "|What are the actions for reducing the occurrence?",
        [],
    ),
    "questions inside the headers": (
        "imescodr",
        "Process Step¶What is the process step?|Failure Mode¶In what ways can the step go wrong?"
        "|Effect¶What is the impact of the failure mode?|Severity (1-10)"
        "|Cause¶What causes the failure mode to occur?|Occurrence (1-10)|Detection (1-10)"
        "|RPN (S×O×D)",
        [],
    ),
    "revised ratings first": (
        "imec1111sodr",
        "Part|Failure mode|Effect|Cause|New SEV|New OCC|New DET|New RPN|SEV|OCC|DET|RPN",
        [],
    ),
    "a product of two ratings": (
        "imec1sodr",
        "Key Process Step or Input|Type of failure|Effect|Cause|Sev × Occ|Sev|Occ|Det|S*O*D",
        [],
    ),
    "database export": (
        "niimecsodrk",
        "fmea_id|system_name|component_name|failure_mode|failure_effect|failure_cause"
        "|severity_score|occurrence_score|detection_score|rpn|current_controls",
        [],
    ),
    "numbers beside the texts": (
        "ni1m1e1csod",
        "ID|Component|Mode No|Failure Mode|Effect Code|Effect|Cause Category|Cause|S|O|D",
        [],
    ),
    "German": (
        "nifesmckokdra",
        "Nr.|Systemelement|Funktion|Mögliche Fehlerfolgen|B|Mögliche Fehler|Mögliche Fehlerursachen"
        "|Vermeidungsmaßnahmen|A|Entdeckungsmaßnahmen|E|RPZ|Empfohlene Maßnahmen",
        [],
    ),
    "French": (
        "ifmcekosdra",
        "Élément|Fonction|Modes de défaillance|Causes de la défaillance|Effets sur le système"
        "|Détection|F|G|N|C|Actions correctives",
        [],
    ),
    "Spanish": (
        "imescokdra",
        "Operación|Modo potencial de fallo|Efectos potenciales del fallo|G|Causas potenciales"
        "|O|Controles actuales|D|IPR|Acciones recomendadas",
        [],
    ),
    "Chinese": (
        "nimescokkdra1111",
        "序号|工序名称|潜在失效模式|潜在失效后果|严重度(S)|潜在失效起因/机理|频度(O)|现行过程控制预防"
        "|现行过程控制探测|探测度(D)|RPN|建议措施|S|O|D|RPN",
        [],
    ),
}


@pytest.mark.parametrize("path", sorted(LAYOUTS.glob("*.[cxo]*")), ids=lambda path: path.name)
def test_every_layout_gives_the_same_rows(read, path):
    expected = json.loads((LAYOUTS / "expected.json").read_text())
    worksheet = read(path)
    rows = [vars(row) | {"effect": row.effects[0]} for row in worksheet.rows]
    assert [{key: row[key] for key in expected[0]} for row in rows] == expected
    assert not any(entry.is_record for entry in worksheet.set_aside)


@pytest.mark.parametrize("name", FORMS)
def test_forms(read, workbook, name):
    letters, header, merges = FORMS[name]
    record = "|".join(CELLS[letter] for letter in letters)
    worksheet = read(workbook(merges, FMEA=f"{header}\n{record}\n{record}"))
    expected = {}
    for index, letter in enumerate(letters):
        if letter in ROLES:
            expected.setdefault(ROLES[letter], []).append(index)
    (sheet,) = worksheet.sheets
    assert {role: [c.index for c in own] for role, own in sheet.columns.items()} == expected
    assert [row.failure_mode for row in worksheet.rows] == [CELLS["m"]] * 2


def test_mining_truck(read, data):
    rows = read(data / "fmea/real/mining_truck.csv").rows
    assert len(rows) == 330
    assert sum(not (row.cause and row.effects) for row in rows) == 45
    assert rows[1].item_path == ("Power Unit", "Fuel System", "Fuel Tank")
    assert rows[1].effects == rows[0].effects


def test_a_ragged_file_accounts_for_every_row_and_misplaces_no_rating(read, data):
    worksheet = read(data / "fmea/real/machinery_ragged.csv")
    headers = [sheet.header_row for sheet in worksheet.sheets]
    numbers = [row.row for row in (*worksheet.rows, *worksheet.set_aside)]
    assert sorted(numbers + headers) == list(range(1, 161))
    assert set(range(111, 140)) <= {entry.row for entry in worksheet.set_aside}
    assert all(row.severity in range(1, 11) or row.severity == "N/A" for row in worksheet.rows)
