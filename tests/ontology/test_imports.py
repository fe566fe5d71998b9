import pytest

from faultlore.errors import InputError
from faultlore.ontology import load, read
from faultlore.rdf.terms import OWL
from faultlore.shipped import SHIPPED

E = "http://example.org/"


@pytest.fixture
def module(tmp_path):
    def make(file, name, *imports, version=None):
        path = tmp_path / file
        path.parent.mkdir(parents=True, exist_ok=True)
        values = [f"{OWL.imports} <{iri if ':' in iri else E + iri}>" for iri in imports]
        values += [f"{OWL.versionIRI} <{E}{version}>"] if version else []
        path.write_text(f"<{E}{name}> a {OWL.Ontology} ; {' ; '.join(values)} .")
        return path

    return make


def catalog(folder, entries):
    (folder / "catalog-v001.xml").write_text(
        f'<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">\n{entries}</catalog>'
    )


def names(*paths):
    return [document.path.name for document in load(paths).documents]


def test_among_the_files_given(module):
    files = module("x/y/a.ttl", "a", "b"), module("z/w/other.ttl", "b")
    assert names(*files, files[0]) == ["a.ttl", "other.ttl"]


@pytest.mark.parametrize("place", ["x/y/n.owl", "x/y/imports/n.owl", "x/n.owl"])
@pytest.mark.parametrize("imported", ["b", "b/", "b#", "b/2.0"])
def test_among_neighbours_by_ontology_or_version_iri(module, place, imported):
    module(place, "b", version="b/2.0")
    module("x/y/unrelated.ttl", "c")
    assert names(module("x/y/a.ttl", "a", imported)) == ["a.ttl", "n.owl"]


@pytest.mark.parametrize(
    "entry",
    [
        f'<uri name="{E}b" uri="../far%20away/b"/>',
        f'<uri name="{E}b" uri="..\\far away\\b"/>',
        f'<group xml:base="../far%20away/"><uri name="{E}b" uri="b"/></group>',
        f'<rewriteURI uriStartString="{E}" rewritePrefix="../far%20away/"/>',
    ],
)
def test_the_catalog_goes_before_a_neighbour(module, tmp_path, entry):
    module("far away/b", "b")
    module("x/old.ttl", "b")
    catalog(tmp_path / "x", entry)
    assert names(module("x/a.ttl", "a", "b")) == ["a.ttl", "b"]


def test_a_catalog_entry_from_another_computer_is_passed_over(module, tmp_path):
    module("x/b.ttl", "b")
    catalog(tmp_path / "x", f'<uri name="{E}b" uri="file:/C:/Users/me/b.ttl"/>')
    assert names(module("x/a.ttl", "a", "b")) == ["a.ttl", "b.ttl"]


def test_a_broken_catalog_names_its_line(module, tmp_path):
    catalog(tmp_path, "<uri name=b/>")
    with pytest.raises(InputError, match=r"catalog-v001\.xml, line 2"):
        load([module("a.ttl", "a", "b")])


def test_imports_of_imports_and_circles(module):
    module("x/b.ttl", "b", "c")
    module("x/c.ttl", "c", "a", "b")
    assert names(module("x/a.ttl", "a", "b")) == ["a.ttl", "b.ttl", "c.ttl"]


def test_two_neighbours_with_one_iri_are_reported(module, caplog):
    module("x/b (copy).ttl", "b")
    module("x/b.ttl", "b")
    assert names(module("x/a.ttl", "a", "b")) == ["a.ttl", "b.ttl"]
    assert "b (copy).ttl" in caplog.text


def test_shipped_modules_and_swrltab_imports_need_no_file(module):
    swrla = "http://swrl.stanford.edu/ontologies/3.3/swrla.owl"
    loaded = load([module("x/a.ttl", "a", "https://w3id.org/faultlore/core", swrla)])
    assert [each.path for each in loaded.documents[1:]] == [SHIPPED / "ontologies" / "core.ttl"]


def test_a_missing_import_names_itself_its_importer_and_the_way_on(module):
    importer = module("x/b.ttl", "b", "lost")
    first = module("x/a.ttl", "a", "b")
    with pytest.raises(InputError, match=f"<{E}lost>.*--skip-missing-imports") as caught:
        load([first])
    assert caught.value.file == importer
    loaded = load([first], skip_missing_imports=True)
    assert loaded.missing == ((f"{E}lost", importer),)
    assert len(loaded.documents) == 2


def test_every_public_ontology_reads(data):
    extensions = {".ofn", ".omn", ".owl", ".rdf", ".ttl"}
    files = [file for file in (data / "owl").rglob("*") if file.suffix in extensions]
    assert len(files) > 700
    empty = {file.name for file in files if not len(read(file).triples)}
    assert empty <= {"premise.rdf", "conclusion.rdf"}  # some cases are about the empty graph


@pytest.mark.parametrize(
    ("file", "documents", "missing"),
    [
        ("iof/maintenance/Maintenance.rdf", 4, 0),
        ("obo-ro/ro-edit.owl", 19, 0),
        ("oeo/oeo.omn", 15, 1),
        ("uwa-fmea/ontology-files-turtle-format/asset.ttl", 4, 0),
        ("uwa-maintenance-state/stasis-ontology-filter.owl", 4, 0),
    ],
)
def test_public_ontologies_find_their_imports(data, file, documents, missing):
    loaded = load([data / "owl" / file], skip_missing_imports=True)
    assert (len(loaded.documents), len(loaded.missing)) == (documents, missing)
