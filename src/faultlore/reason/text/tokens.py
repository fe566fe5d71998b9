"""Cuts rule text into tokens, and reads its names and literals."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, NoReturn

from faultlore.errors import InputError
from faultlore.rdf.terms import SWRLB, literal
from faultlore.reason.builtins import BUILTINS
from faultlore.reason.text.words import BARE_LITERALS, IDENTITIES, STANDARD_PREFIXES, TOKEN
from faultlore.reason.values import value_of

__all__ = ["Tokens"]


class _Token(NamedTuple):
    kind: str
    text: str
    line: int


class Tokens:
    """The tokens of one rule, read from left to right."""

    def __init__(self, text: str, prefixes: Mapping[str, str], file: Path | None, line: int):
        self._prefixes = {**STANDARD_PREFIXES, **prefixes}
        self._file = file
        self._tokens = []
        for match in TOKEN.finditer(text):
            if match.lastgroup != "space":
                self._tokens.append(_Token(match.lastgroup or "", match[0], line))
            line += match[0].count("\n")
        self._tokens.append(_Token("end", "", self._tokens[-1].line if self._tokens else line))
        self._tokens.reverse()

    @property
    def next(self) -> _Token:
        """The token that comes next."""
        return self._tokens[-1]

    def take(self, *words: str) -> str | None:
        """The next token, if it is one of the words."""
        return self._tokens.pop().text if self.next.text in words else None

    def expect(self, *words: str) -> str:
        """The next token, which must be one of the words."""
        return self.take(*words) or self.expected(" or ".join(f"`{word}`" for word in words))

    def expected(self, what: str) -> NoReturn:
        """Refuse the next token."""
        found = f"`{self.next.text}`" if self.next.text else "the end of the rule"
        self.fail(f"expected {what}, but found {found}")

    def fail(self, cause: str) -> NoReturn:
        """Refuse the rule, at the line of the next token."""
        raise InputError(cause, self._file, f"line {self.next.line}" if self._file else None)

    def term(self) -> str:
        """A variable, a literal or a name."""
        kind, text, _ = self.next
        if kind == "variable":
            return self._tokens.pop().text
        for datatype, pattern in BARE_LITERALS.items():
            if re.fullmatch(pattern, text):
                return literal(self._tokens.pop().text, datatype)
        if kind != "string":
            return self.name()
        quoted, _, language = self._tokens.pop().text.rpartition('"')
        # A backslash that is no escape stands for itself, as in a regular expression.
        quoted = re.sub(r'(\\["\\btnfr]|\\u[0-9a-fA-F]{4})|\\', lambda m: m[1] or r"\\", quoted)
        lexical = json.loads(f'{quoted}"', strict=False)
        if re.search("[\ud800-\udfff]", lexical):
            self.fail("a \\u escape is half of a surrogate pair")
        term = literal(lexical, self.name() if self.take("^^") else None, language[1:].lower())
        if value_of(term) is None:
            self.fail(f"the datatype of {term} does not allow that value")
        return term

    def name(self) -> str:
        """An IRI in brackets, a prefixed name, or a bare one."""
        kind, text, _ = self.next
        prefix, colon, local = text.rpartition(":")
        if kind not in ("iri", "name"):
            self.expected("a name")
        if kind == "iri":
            term = text
        elif text in IDENTITIES:
            term = IDENTITIES[text]
        elif prefix in self._prefixes:
            term = f"<{self._prefixes[prefix]}{local}>"
        elif not colon and SWRLB[text] in BUILTINS:
            term = SWRLB[text]
        else:
            self.fail(f"`{text}` needs its prefix declared, by a line `@prefix {prefix}: <…> .`")
        self._tokens.pop()
        return term
