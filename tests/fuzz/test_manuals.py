"""Any manual gives procedures or an InputError."""

from contextlib import suppress

import pytest

from faultlore.errors import InputError
from faultlore.manuals.blocks import read_blocks
from faultlore.manuals.documents import read_lines
from faultlore.manuals.procedures import find_procedures
from faultlore.manuals.wording import read_wording

MANUALS = {
    "a.md": "# Cover\n**Tools:** key\n## a. Removal\n1. Close it.\n   - Vent it.\n\n"
    "   > **Warning:** Hot.\n2. Lift ![x](y) it.<br>\n\n| 1 | Fit it. |\n|-|-|\n| 2 | <b> |\n",
    "a.txt": "CHAPTER 3\n3-1. COVER\n=====\nThis task covers:\na. Removal    b. Test\n\n"
    "a. Removal\nStep 1. Close it.\nWARNING\n  Hot.\n(2) Lift\nit.\n\n3-1\f1.1 Fit it.\n"
    "l. Test it.\n• Vent it.\n第1步 拆下盖板。\nEND OF TASK\n",
}


@pytest.mark.parametrize("name", MANUALS)
def test_manuals(fuzz, knowledge, tmp_path, name):
    wording = read_wording(knowledge.graph)

    def check(text):
        (tmp_path / name).write_bytes(text.encode())
        with suppress(InputError):
            lines = read_lines(tmp_path / name, wording)
            assert all(line.text.strip() for line in lines)
            blocks = read_blocks(lines, wording)
            assert len(list(find_procedures(blocks, wording))) <= len(blocks)

    fuzz(check, MANUALS[name], examples=200)
