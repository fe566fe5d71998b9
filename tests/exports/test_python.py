import re
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import owlready2
import pytest
import rdflib

import faultlore as api
from faultlore import InputError, Workspace
from faultlore.cli.app import app
from faultlore.workspace.evaluating import EVALUATORS
from faultlore.workspace.training import TRAINERS

DOCS = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")
SITE = rdflib.Namespace("https://example.org/site#")


def test_importing_the_package_loads_nothing_else():
    code = "import sys, faultlore; print([m for m in sys.modules if 'faultlore.' in m])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_every_command_has_a_documented_call():
    rows = re.findall(r"^\| (`.*?) \| (.*?) \|", DOCS, re.M)
    documented = {name for names, _ in rows for name in re.findall(r"`(\w+)`", names)}
    groups = {group.name: group.typer_instance for group in app.registered_groups}
    assert documented >= {each.callback.__name__ for each in app.registered_commands} | {*groups}
    for owner, name in re.findall(r"(plant|faultlore)\.(\w+)\(", DOCS):
        assert callable(getattr(Workspace if owner == "plant" else api, name))
    for name, kinds in (("train", TRAINERS), ("evaluate", EVALUATORS)):
        assert {each.name for each in groups[name].registered_commands} == set(kinds)


def test_plain_arguments_give_what_the_command_line_gives(plant, faultlore):
    mined = plant.mine(horizon=timedelta(hours=24), lead="1h").to_frame()
    printed = faultlore("mine", "--horizon", "24h", "--format", "json").json["rules"]
    assert list(mined["text"]) == [rule["text"] for rule in printed] != []
    assert list(mined["criticality_high"]) == [rule["criticality"]["high"] for rule in printed]
    assert plant.rules().to_dict("records") == faultlore("rules", "--format", "json").json["rules"]
    assert len(api.rules(["rules/chronicles.ttl"])) == len(printed)
    assert list(plant.findings()["id"]) == [finding.id for finding in plant.check()]
    assert list(plant.predictions()["id"]) == [each.id for each in plant.predict().predictions]
    for call in (
        lambda: plant.mine("soon"),
        lambda: plant.mine("1h", method="best"),
        lambda: plant.codes("bert"),
        lambda: plant.table("rows"),
        lambda: plant.query("no-such-question"),
        lambda: api.evaluate("everything", "file.csv"),
    ):
        with pytest.raises(InputError):
            call()


def test_calls_that_need_no_workspace(faultlore):
    Path("fmea.csv").write_text(
        "Line,Failure mode,Zed,Effect\nA,Seal leaks,Worn seal,Loss of oil\nB,Noise,Wear,Trip\n"
    )
    rows = api.to_frame(api.audit("fmea.csv", columns={"cause": "Zed"}, where="Line=A").rows)
    assert list(rows["cause.text"]) == ["Worn seal"]

    Path("book.md").write_text("# Seal replacement\n\n1. Remove the cover.\n2. Fit the seal.\n")
    assert api.extract("manual", "book.md").to_dict("records") == [
        faultlore("extract", "manual", "book.md").json
    ]

    Path("codes.csv").write_text(
        "text,code\n" + "leaking,ELU\ncracked,STD\nnoisy,NOI\nvibrating,VIB\n" * 5
    )
    assert api.train("codes", "codes.csv", output="coder") == {"model": "coder"}
    scores = api.evaluate("codes", "codes.csv", model="coder").set_index("measure")
    printed = faultlore("evaluate", "codes", "codes.csv", "--model", "coder", "--format", "json")
    assert scores.to_dict("index") == printed.json["scores"]


def test_rdflib_graphs_keep_each_spelling(site):
    site.turtle(
        "odd.ttl",
        """:a :value "01"^^xsd:integer, "1"^^xsd:integer, "0.12345678901234567890E0"^^xsd:double,
            " a  b"^^xsd:token, "2024-01-02T03:04:05.000Z"^^xsd:dateTime, "a\\nb"@de ;
            a [ rdfs:subClassOf :Pump ] .""",
    )
    plant = Workspace()
    plant.add("rdf", "odd.ttl")
    forms = {"01", "1", "0.12345678901234567890E0", " a  b", "2024-01-02T03:04:05.000Z", "a\nb"}
    for graph in (
        plant.graph(),
        plant.reason().graph(),
        api.reason_files(["odd.ttl"]).graph(),
        plant.query(f"DESCRIBE <{SITE.a}>"),
        plant.query(f"CONSTRUCT WHERE {{ <{SITE.a}> ?p ?o }}"),
    ):
        assert set(map(str, graph.objects(SITE.a, SITE.value))) == forms
        assert (SITE.a, rdflib.RDF.type, SITE.Pump) in graph
    assert (SITE.a, rdflib.RDF.type, SITE.Pump) not in plant.graph(inferred=False)
    assert len(plant.query("CONSTRUCT WHERE { <urn:none> ?p ?o }")) == 0
    assert rdflib.NORMALIZE_LITERALS


def test_a_world_has_usable_classes_and_individuals(example):
    world = example.world(rules=True)
    orders = world["https://w3id.org/faultlore/work-orders#WorkOrder"].instances()
    table = example.orders()
    assert sum(cost for order in orders for cost in order.wo_cost) == table["cost"].sum()
    assert {order.wo_asset[0].label[0] for order in orders} == set(table["asset"])
    assert len(list(world.rules())) == len(example.rules())
    assert len(list(world.individuals())) > len(orders)
    assert owlready2.default_world[orders[0].iri] is None


def test_a_world_follows_no_import_and_runs_no_module(site, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    Path("named_module.py").write_text("raise SystemExit")
    Path("other.nt").write_text(f"<urn:Other> <{rdflib.RDF.type}> <{rdflib.OWL.Class}> .\n")
    other = Path("other.nt").resolve().as_uri()
    site.turtle(
        "odd.ttl",
        f"""<https://w3id.org/faultlore/export> owl:imports <{other}> ;
            <{owlready2.owlready.base_iri}python_module> "named_module" .
        :a a :Pump ; :note "泵 \\\\ \\"😀\\"\\n" .""",
    )
    Workspace().add("rdf", "odd.ttl")
    world = Workspace().world()
    assert world["urn:Other"] is None
    assert [pump.note for pump in world[str(SITE.Pump)].instances()] == [['泵 \\ "😀"\n']]
