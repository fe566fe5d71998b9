"""The audit as one self-contained page."""

import base64
import hashlib
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment

from faultlore.files import replacing
from faultlore.fmea.audit import Audit, AuditCell

__all__ = ["write_page"]


def write_page(audit: Audit, path: Path) -> None:
    """Write the page, whole or not at all."""
    style, script = _asset("page.css"), _asset("drawing.js") + _asset("page.js")
    templates = Environment(autoescape=True)
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    names = [source.name for source in audit.sources]
    page = templates.from_string(_asset("page.html")).render(
        subject=", ".join(names) if len(names) <= 3 else f"{len(names)} worksheets",
        data=_data(audit),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    with replacing(path) as temporary:
        temporary.write_text(page, encoding="utf-8", errors="replace", newline="\n")


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _data(audit: Audit) -> dict[str, Any]:
    """What the script draws. Cells and checks repeat, so each is stored once."""
    cells: dict[AuditCell, int] = {}
    checks: dict[tuple[str, str, str], int] = {}

    def number(cell: AuditCell | None) -> int | None:
        return None if cell is None else cells.setdefault(cell, len(cells))

    rows = [
        vars(row)
        | {role: number(getattr(row, role)) for role in ("cause", "failure_mode", "effect")}
        for row in audit.rows
    ]
    shown = "id", "level", "message", "proposals", "source", "sheet", "row", "columns", "accepted"
    findings = [
        {name: getattr(finding, name) for name in shown}
        | {
            "confidence": round(finding.confidence, 2),
            "check": checks.setdefault((finding.check, finding.title, finding.fix), len(checks)),
        }
        for finding in audit.findings
    ]
    return {
        "sources": [
            {"name": s.name, "scheme": s.scheme, "classes": s.classes} for s in audit.sources
        ],
        "checks": [
            {"name": name, "title": title or name, "fix": fix} for name, title, fix in checks
        ],
        "cells": _packed([vars(cell) for cell in cells]),
        "rows": _packed(rows),
        "findings": _packed(findings),
    }


def _packed(records: list[dict[str, Any]]) -> list[list[Any]]:
    """The records' keys, then each one's values."""
    return [list(records[0]) if records else [], *(list(record.values()) for record in records)]
