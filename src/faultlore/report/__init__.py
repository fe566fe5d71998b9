"""An audit as a page or a marked-up workbook, and the corrections that come back in one."""

from faultlore.report.decisions import Corrections, read_corrections
from faultlore.report.page import write_page
from faultlore.report.workbook import is_as_written, write_workbook

__all__ = ["Corrections", "is_as_written", "read_corrections", "write_page", "write_workbook"]
