"""Neo4j's files, loaded into Ladybug by what their headers say."""

import csv
import re
from datetime import date
from pathlib import Path

import ladybug
import pytest

from faultlore.ontology import property_graph
from faultlore.ontology.property_graph import PropertyGraph
from faultlore.rdf.terms import PREFIXES, RDF, RDFS, XSD, literal
from faultlore.rdf.triples import from_rows

TYPES = {"long": "INT64", "datetime": "TIMESTAMP", "localdatetime": "TIMESTAMP", "ID": "STRING"}
SAME = [
    (
        """MATCH (o)-[r]->(a) WHERE r.type = 'wo_asset' AND list_contains(o.labels, 'wo_WorkOrder')
        RETURN a.name, sum(o.wo_cost), count(*)""",
        """SELECT ?name (SUM(?cost) AS ?sum) (COUNT(*) AS ?n) {
            ?o a wo:WorkOrder ; wo:asset/rdfs:label ?name OPTIONAL { ?o wo:cost ?cost }
        } GROUP BY ?name""",
    ),
    (
        """MATCH (n)-[r]->(m) WHERE r.type = 'fmea_failureMode' AND n.fmea_severity > 6
        RETURN n.core_row, m.name""",
        """SELECT ?row ?name {
            ?n fmea:failureMode/rdfs:label ?name ; core:row ?row ; fmea:severity ?s FILTER (?s > 6)
        }""",
    ),
    (
        """MATCH (a)-[*1..8 (r, _ | WHERE r.type = 'core_saidToCause')]->(b)
        RETURN DISTINCT a.iri, b.iri""",
        "SELECT DISTINCT ?a ?b { ?a core:saidToCause+ ?b }",
    ),
    (
        "MATCH (a)-[r]->(b) WHERE r.type = 'core_partOf' AND r.inferred RETURN a.iri, b.iri",
        "SELECT ?a ?b { GRAPH <https://w3id.org/faultlore/graph/inferred> { ?a core:partOf ?b } }",
    ),
    (
        "MATCH (n) WHERE n.wo_date >= timestamp('2025-04-01') RETURN n.iri, n.wo_date",
        "SELECT ?n ?d { ?n wo:date ?d FILTER (?d >= '2025-04-01T00:00:00'^^xsd:dateTime) }",
    ),
]


def loaded(folder, command):
    """Ladybug gives a node one table, so labels and relationships' types become properties."""
    delimiter = chr(int(re.search(r"--array-delimiter=U\+(\w+)", command)[1], 16))
    with (folder / "nodes.csv").open(encoding="utf-8") as file:
        headers = [header.split(":") for header in file.readline().strip().split(",")]
    columns, values = [], []
    for at, (name, kind) in enumerate(headers):
        name, kind = ("labels", "string[]") if kind == "LABEL" else (name, kind)
        kind = re.sub(r"\w+", lambda word: TYPES.get(word[0], word[0].upper()), kind)
        value = f"string_split(column{at}, '{delimiter}')" if "[]" in kind else f"column{at}"
        columns.append(f"`{name}` {kind}")
        values.append(f"CAST({value} AS {kind})")
    texts = ", ".join(f"column{at} STRING" for at in range(len(headers)))
    how = "(header=true, parallel=false, auto_detect=false, escape='\"')"
    database = ladybug.Database(buffer_pool_size=1 << 30, max_num_threads=1, max_db_size=1 << 32)
    connection = ladybug.Connection(database)
    for statement in (
        f"CREATE NODE TABLE Node({', '.join(columns)}, PRIMARY KEY(iri))",
        "CREATE REL TABLE Link(FROM Node TO Node, type STRING, inferred BOOLEAN)",
        f"COPY Node FROM (LOAD WITH HEADERS ({texts}) FROM '{folder}/nodes.csv' {how} "
        f"RETURN {', '.join(values)})",
        f"COPY Link FROM '{folder}/relationships.csv' {how}",
    ):
        connection.execute(statement)
    return lambda query: connection.execute(query).get_all()


def test_cypher_agrees_with_sparql(example, faultlore):
    done = faultlore("-w", example.root, "export", "neo", "--to", "neo4j", "--format", "json").json
    cypher = loaded(Path("neo"), done["command"])
    assert cypher("MATCH (n) RETURN count(*)") == [[done["nodes"]]]
    assert cypher("MATCH ()-[r]->() RETURN count(*)") == [[done["relationships"]]]
    for ours, theirs in SAME:
        expected = example.query(theirs).to_numpy().tolist()
        assert sorted(cypher(ours)) == sorted(expected) != [], ours
    again = faultlore("-w", example.root, "export", "neo", "--format", "neo4j")
    assert done["command"] in again.out
    assert done["command"].removeprefix("cd neo") in Path("neo/import.sh").read_text()


def written(folder, triples):
    graph = PropertyGraph(from_rows(triples), from_rows([]), PREFIXES | {"": "urn:site:"})
    graph.write_nodes(folder / "nodes.csv")
    graph.write_relationships(folder / "relationships.csv")
    return graph.command


def test_awkward_texts_and_names_arrive(tmp_path, monkeypatch):
    monkeypatch.setattr(property_graph, "_BATCH", 1)
    text, parts = 'a "seal", \\"\nsplit; 泵\\', ["x;y", "z\x1f|"]
    triples = [
        ("<urn:a>", RDFS.label, literal("Dichtung", language="de")),
        ("<urn:a>", RDFS.label, literal(text, language="en")),
        ("<urn:a>", "<urn:site:seen>", "_:b"),
        ("_:b", RDF.type, "<urn:other#a:b;c>"),
        ("_:b", "<urn:site:on-day>", literal("2024-02-29", XSD.date)),
        ("_:b", "<urn:site:on_day>", literal(1)),
        *(("_:b", "<urn:site:part>", literal(part)) for part in parts),
    ]
    cypher = loaded(tmp_path, written(tmp_path, triples))
    [[first, second]] = cypher("MATCH (a)-[r {type: 'site_seen'}]->(b) RETURN a, b")
    assert (first["name"], first["rdfs_label"]) == (text, ["Dichtung", text])
    assert second["site_part"] == parts
    assert re.fullmatch(r"Resource a_b_c_\w{8}", " ".join(second["labels"]))
    assert {v for k, v in second.items() if "on_day" in k} == {date(2024, 2, 29), 1}


@pytest.mark.parametrize(
    ("values", "kind", "cells"),
    [
        ([("+01", "integer"), ("-2", "int")], "long", ["1", "-2"]),
        ([("1", "integer"), ("2.50", "decimal")], "double", ["1", "2.5"]),
        ([("1", "boolean"), ("false", "boolean")], "boolean", ["true", "false"]),
        ([("2024-01-02T03:04:05+08:00", "dateTime")], "datetime", None),
        ([("2024-01-02T03:04:05.5", "dateTime")], "localdatetime", None),
        ([("9" * 20, "integer")], "string", None),
        ([("INF", "double")], "string", None),
        ([("2023-02-29", "date")], "string", None),
        ([("7", "integer"), ("high", "string")], "string", None),
    ],
)
def test_a_property_has_a_type_only_if_neo4j_could_read_every_value(tmp_path, values, kind, cells):
    terms = [literal(form, XSD[datatype]) for form, datatype in values]
    written(tmp_path, [(f"<urn:{at}>", "<urn:site:x>", term) for at, term in enumerate(terms)])
    with (tmp_path / "nodes.csv").open() as file:
        found = [row[f"site_x:{kind}"] for row in csv.DictReader(file)]
    assert found == (cells or [form for form, _ in values])
