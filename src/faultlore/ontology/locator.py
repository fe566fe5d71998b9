"""Finds the file behind an import without the network."""

import json
import logging
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit
from xml.etree import ElementTree

from faultlore.errors import InputError
from faultlore.limits import MAX_TYPED_BYTES, check_size
from faultlore.ontology.blocks import Sift
from faultlore.ontology.document import Document, read
from faultlore.ontology.xml_text import plain_xml
from faultlore.shipped import SHIPPED

__all__ = ["CATALOG", "Locator", "bare"]

CATALOG = "catalog-v001.xml"
_EXTENSIONS = {".jsonld", ".n3", ".nt", ".obo", ".ofn", ".omn", ".owl", ".owx", ".rdf", ".ttl"}
_EXTENSIONS |= {".rdfs", ".xml"}
_SUBFOLDER_DEPTH = 2
_MOST_NEIGHBOURS = 2000
_HEAD_BYTES = 1 << 16
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"

_log = logging.getLogger(__name__)


def bare(iri: str) -> str:
    """An ontology IRI without the closing `#` or `/` that some imports have and others lack."""
    return iri.rstrip("#/")


class Locator:
    """Looks in catalogs, then among neighbouring files; reads each file at most once."""

    def __init__(self, sift: Sift | None = None) -> None:
        self._sift = sift
        self._documents: dict[Path, Document] = {}
        self._catalog = cache(_read_catalog)
        self._neighbours = cache(_neighbours)

    def read(self, path: Path, sift: Sift | None = None) -> Document:
        """The document in a file."""
        key = path.resolve()
        if key not in self._documents:
            self._documents[key] = read(path, sift)
        return self._documents[key]

    def find(self, iri: str, importer: Path, root: Path) -> Document | None:
        """The document for an import of `importer`, which was reached from the file `root`."""
        # Protégé reads the catalog beside the file that was opened, so that one goes first.
        folders = list(dict.fromkeys(path.resolve().parent for path in (root, importer)))
        above = [parent for folder in folders for parent in folder.parents]
        return (
            self._in_catalogs(iri, [*folders, *above])
            or self._at(iri)
            or self._among_neighbours(iri, folders)
            or self._in_catalogs(iri, [SHIPPED / "ontologies"])
        )

    def _at(self, location: str) -> Document | None:
        parts = urlsplit(location)
        if parts.scheme != "file" or parts.netloc not in ("", "localhost"):
            return None
        path = _to_path(parts.path)
        is_file = os.path.isfile(path)  # noqa: PTH113 (never raises)
        return self.read(path, self._sift) if is_file else None

    def _in_catalogs(self, iri: str, folders: list[Path]) -> Document | None:
        for folder in folders:
            for name, is_prefix, location in self._catalog(folder / CATALOG):
                if is_prefix and iri.startswith(name):
                    location += iri.removeprefix(name)
                elif bare(name) != bare(iri):
                    continue
                if document := self._at(location):
                    return document
        return None

    def _among_neighbours(self, iri: str, folders: list[Path]) -> Document | None:
        name = bare(iri).rpartition("/")[2]
        for folder in folders:
            found = [
                document
                for path in self._neighbours(folder)
                if (document := self._read_if_it_mentions(path, name))
                and bare(iri) in (bare(document.iri or ""), bare(document.version_iri or ""))
            ]
            if found:
                best = min(found, key=lambda d: d.path.stem.lower() != Path(name).stem.lower())
                if len(found) > 1:
                    files = ", ".join(str(document.path) for document in found)
                    _log.warning(
                        "several files hold <%s> (%s); using %s. To choose, list one in %s",
                        *(iri, files, best.path, CATALOG),
                    )
                return best
        return None

    def _read_if_it_mentions(self, path: Path, name: str) -> Document | None:
        try:
            with path.open("rb") as file:
                head = file.read(_HEAD_BYTES).replace(b"\0", b"")  # so UTF-16 matches too
            is_likely = name.encode() in head and b"ontology" in head.lower()
            return self.read(path) if is_likely else None
        except OSError:
            return None
        except InputError as error:
            _log.warning("while looking for an import, passed over %s", error)
            return None


def _to_path(url_path: str) -> Path:
    if os.name == "nt":
        from urllib.request import url2pathname

        return Path(url2pathname(url_path))
    return Path(unquote(url_path))


def _read_catalog(path: Path) -> list[tuple[str, bool, str]]:
    """Each entry's name, whether that is a prefix to rewrite, and its absolute location."""

    def entries(element: ElementTree.Element, base: str) -> Iterator[tuple[str, bool, str]]:
        base = urljoin(base, element.get(_XML_BASE, ""))
        for name, location in (("name", "uri"), ("uriStartString", "rewritePrefix")):
            if name in element.attrib and location in element.attrib:
                target = urljoin(base, element.attrib[location].replace("\\", "/"))
                yield element.attrib[name], name != "name", target
        for child in element:
            yield from entries(child, base)

    try:
        check_size(path, MAX_TYPED_BYTES)
        data = path.read_bytes()
        encoding = json.detect_encoding(data)
        plain = plain_xml(data, path, None if encoding == "utf-8" else encoding)
        return list(entries(ElementTree.fromstring(plain.data), path.as_uri()))
    except OSError:
        return []
    except (ValueError, RecursionError) as error:
        raise InputError(f"not a valid catalog: {error}", path) from None
    except ElementTree.ParseError as error:
        cause = str(error).partition(": line")[0]
        raise InputError(f"not valid XML: {cause}", path, f"line {error.position[0]}") from None


def _neighbours(folder: Path) -> list[Path]:
    """Ontology files in the folder, in its subfolders and directly above it; nearest first."""
    found: list[Path] = []
    level = [folder]
    for _ in range(_SUBFOLDER_DEPTH + 1):
        entries = [entry for each in level[:_MOST_NEIGHBOURS] for entry in _entries(each)]
        found += [Path(entry) for entry in entries if entry.is_file()]
        level = [Path(entry) for entry in entries if entry.is_dir()]
    found += [Path(entry) for entry in _entries(folder.parent) if entry.is_file()]
    return [
        path
        for path in dict.fromkeys(found)
        if path.suffix.lower() in _EXTENSIONS and path.name != CATALOG
    ][:_MOST_NEIGHBOURS]


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted((e for e in entries if not e.name.startswith(".")), key=lambda e: e.name)
    except OSError:
        return []
