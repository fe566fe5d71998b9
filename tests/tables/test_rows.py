"""What blanks, ratings, headings and broken rows mean."""

import pytest

from faultlore.errors import InputError

HEADER = "System,Part,Failure mode,Effect,Cause,S,O,D,RPN,Controls\n"
FIRST = "Cooling,Pump,Leaks,Wet floor,Worn seal,7,3,4,84,Weekly round\n"


def second_row(read, line, **options):
    return read(HEADER + FIRST + line, **options).rows[1]


def test_a_continuing_mode_inherits_its_effect_and_ratings(read):
    row = second_row(read, ",,,,Cracked case,,2,,,")
    assert (row.item_path, row.failure_mode) == (("Cooling", "Pump"), "Leaks")
    assert (row.effects, row.severity, row.occurrence, row.detection) == (("Wet floor",), 7, 2, 4)
    assert (row.rpn, row.controls) == (None, ())


@pytest.mark.parametrize("mode", ["Seizes", "Leaks"])
def test_a_mode_that_is_typed_inherits_only_its_item(read, mode):
    row = second_row(read, f",,{mode},,,,,,,")
    assert (row.item, row.effects, row.cause, row.severity) == ("Pump", (), None, None)


def test_a_merged_mode_continues(read, workbook):
    path = workbook(["A2:A3"], FMEA="Failure mode|Effect|Cause\nLeaks|Wet floor|Worn seal\n||Frost")
    assert [row.effects for row in read(path).rows] == [("Wet floor",)] * 2


def test_a_first_row_of_dashes_is_a_record(read):
    assert read(HEADER + ",Pump,Leaks,-,-,-,-,-,-,-").rows[0].failure_mode == "Leaks"


def test_a_setting_fills_blanks_always(read):
    row = second_row(read, ",,Seizes,,,,,,,", fill_blanks=True)
    assert (row.effects, row.cause, row.severity, row.rpn) == (("Wet floor",), "Worn seal", 7, 84)


def test_a_new_parent_ends_what_is_under_it(read):
    row = second_row(read, "Brakes,,,,Air in line,,,,,")
    assert (row.item_path, row.failure_mode, row.effects) == (("Brakes",), None, ())


def test_an_item_on_a_line_of_its_own_heads_the_rows_below(read):
    row = second_row(read, ",Fan,,,,,,,,\n,,Stops,Overheats,Belt snaps,5,2,2,20,")
    assert (row.row, row.item_path) == (4, ("Cooling", "Fan"))


def test_a_heading_right_under_the_header_is_no_part_of_it(read):
    assert read("Step,Failure mode,Cause\nAssembly\n,Loose,Low torque").rows[0].item == "Assembly"


def test_ditto_marks_repeat_the_cell_above(read):
    row = second_row(read, '"""",Ditto,Seizes,同上,No oil,〃,2,2,28,')
    assert (row.item_path, row.effects, row.severity) == (("Cooling", "Pump"), ("Wet floor",), 7)


def test_a_line_with_only_a_control_belongs_to_the_row_above(read):
    (row,) = read(HEADER + FIRST + ",,,,,,,,,Leak sensor").rows
    assert row.controls == ("Weekly round\nLeak sensor",)


def test_none_and_na_are_text(read):
    row = second_row(read, ",,Rattles,None,NA,N/A,1,1,,null")
    assert (row.effects, row.cause, row.severity) == (("None",), "NA", "N/A")
    assert row.controls == ("null",)


@pytest.mark.parametrize(
    ("cell", "rating"),
    [
        ("7.0", 7),
        ("07", 7),
        ("7,5", 7.5),
        ("７", 7),
        ("8 - High", 8),
        ("High (8)", 8),
        ("-1", -1),
        ("3-4", "3-4"),
        ("3 or 4", "3 or 4"),
        ("II", "II"),
        ("nan", "nan"),
    ],
)
def test_ratings(read, cell, rating):
    severity = second_row(read, f',,Seizes,Stops,No oil,"{cell}",1,1,,').severity
    assert (severity, type(severity)) == (rating, type(rating))


@pytest.mark.parametrize("cell", ["1,000", "1.000", "1 000", "1.000,00"])
def test_the_highest_rpn_may_have_a_thousands_separator(read, cell):
    assert second_row(read, f',,Bursts,Injury,Frost,10,10,10,"{cell}",').rpn == 1000


@pytest.mark.parametrize("line", ["1,2,3,4,5,6,7,8,9,10", ",,(text),,,1-10,1-10,1-10,-,"])
def test_guidance_under_the_header_is_no_record(read, line):
    assert [row.row for row in read(f"{HEADER}{line}\n{FIRST}").rows] == [3]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        (",Fan,Stops,Hot,Belt worn, or slack,5,2,2,20,Listen", "11 fields"),
        (",Fan,Stops,Belt worn,5,2,2,20,Listen daily", '"5" stands under "Cause"'),
        (',Fan,"Stops,Hot,Belt worn,5,2,2,20,Listen', "quotation mark"),
    ],
)
def test_a_broken_line_is_reported_and_spoils_no_other(read, line, why):
    worksheet = read(f"{HEADER}{FIRST * 3}{line}\n,,,,Pulley loose,5,2,2,20,\n{FIRST}")
    ((_, row, reason, is_record),) = worksheet.set_aside
    assert (row, is_record) == (5, True)
    assert why in reason
    assert [row.failure_mode for row in worksheet.rows[2:]] == ["Leaks", None, "Leaks"]


def test_short_lines_that_are_in_line_are_read(read):
    assert second_row(read, ",Fan,Stops,Hot").effects == ("Hot",)


def test_where_sees_filled_cells(read):
    text = HEADER + FIRST + ",Fan,Stops,,,,,,,\nBrakes,Pad,Worn,,,,,,,"
    assert [row.row for row in read(text, where=("system=cooling",)).rows] == [2, 3]
    assert [row.row for row in read(text, where=("Part!=Pump", "Part!=Pad")).rows] == [3]
    with pytest.raises(InputError, match="no row meets --where"):
        read(text, where=("System=Steering",))
    with pytest.raises(InputError, match='"Plant", but the headers are "System"'):
        read(text, where=("Plant=A",))


def test_unused_lines_totals_and_legends_are_no_records(read):
    rest = ",,,,,,,,0,\nTotal,,,,,,,,84,\n\nRating scale\nRank,Effect,Criteria\n10,Hazard,Injury\n"
    worksheet = read(HEADER + FIRST + rest)
    assert [row.row for row in worksheet.rows] == [2]
    assert [(at.row, at.is_record) for at in worksheet.set_aside] == [
        (row, False) for row in (4, 6, 7, 8)
    ]


def test_records_that_use_header_words_stay_records(read):
    lines = "\nAssembly,Component,Defect,Line stops,Worn die\nSource,Tube,Dims,Blurs,Aged,,,,,\n"
    lines += "Part,Pin,Bent,Jams,Drop,,,,,"
    assert len(read(HEADER + FIRST + lines).rows) == 4


def test_a_banner_is_no_failure_mode(read, workbook):
    text = "Failure mode|Effect|Cause|S\nHYDRAULICS\nLeaks|Wet floor|Worn seal|7"
    assert [row.row for row in read(workbook(["A2:D2"], FMEA=text)).rows] == [3]


def test_instructions_summaries_and_hidden_sheets_are_skipped_by_name(read, workbook):
    table = (HEADER + FIRST).replace(",", "|")
    path = workbook(
        hidden=["Old"],
        Help="Column|Meaning\nFailure mode|How the item fails\nCause|Why it does\nEffect|Result",
        FMEA=table,
        Pareto="Failure mode|RPN\nLeaks|84",
        Old=table,
    )
    worksheet = read(path)
    assert [row.sheet for row in worksheet.rows] == ["FMEA"]
    assert worksheet.skipped_sheets == ["Help", "Pareto", "Old"]
    assert [row.sheet for row in read(path, sheet="old").rows] == ["Old"]
    with pytest.raises(InputError, match='no sheet "New"; the file has "Help", "FMEA"'):
        read(path, sheet="New")


def test_an_ambiguous_header_is_asked_about(read):
    text = "Item,Failure mode,Cause,Root cause\nPump,Leaks,Worn seal,No inspection"
    with pytest.raises(InputError, match=r'"Cause" \(column C\) and "Root cause".*--column'):
        read(text)
    assert read(text, columns=(("cause", "root cause"),)).rows[0].cause == "No inspection"
    assert read(text, columns=(("cause", "C"),)).rows[0].cause == "Worn seal"
    assert read(text, columns=(("cause", ""),)).rows[0].cause is None


def test_unknown_headers_are_listed_and_can_be_named(read):
    text = "Osa,Vika,Syy\nPumppu,Vuotaa,Kulunut"
    with pytest.raises(InputError, match=r'"Osa", "Vika", "Syy".*--column "failure_mode=HEADER"'):
        read(text)
    (row,) = read(text, columns=(("failure_mode", "Vika"), ("cause", "Syy"))).rows
    assert (row.failure_mode, row.cause) == ("Vuotaa", "Kulunut")
    with pytest.raises(InputError, match='"Vikaa", but the headers are'):
        read(text, columns=(("failure_mode", "Vikaa"),))
    with pytest.raises(InputError, match='no role "mode"'):
        read(text, columns=(("mode", "Vika"),))
