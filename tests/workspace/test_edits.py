"""What a knowledge engineer edits changes the next answer, and only what depends on it reruns."""

from pathlib import Path

import pytest

from faultlore.workspace import Workspace

SHAPE = """
:Rare a sh:NodeShape ; sh:targetClass fmea:Row ;
    sh:property [ sh:path fmea:occurrence ; sh:maxInclusive 5 %s ] .
"""


def stages_run_by_check():
    workspace = Workspace()
    workspace.check()
    return [stage.partition("-")[0] for stage in workspace.stages_run]


def test_reordering_the_classes_changes_the_verdicts(fab):
    assert fab.audit({})["findings"] == []
    fab.edit(
        "ontologies/fmea.ttl",
        "fmea:inScheme fmea:Semiconductor ;\n    fmea:causalRank 1 ;",
        "fmea:inScheme fmea:Semiconductor ;\n    fmea:causalRank 9 ;",
    )
    assert "source" not in stages_run_by_check()
    assert [(f["check"], f["row"]) for f in fab.findings()] == [("reversed-relation", 2)]


@pytest.mark.parametrize("validator", ["shacl", "pyshacl"])
def test_adding_a_shape(fab, validator):
    Path("faultlore.toml").write_text(f'validator = "{validator}"')
    fab.audit({}, {"Item": "Clean", "Occurrence": 6, "RPN": 168})
    fab.turtle("shapes/rare.ttl", SHAPE % '; sh:message "{$value} is too often"')
    assert stages_run_by_check() == ["validate"]
    (finding,) = fab.findings()
    assert (finding["check"], finding["row"], finding["message"]) == ("Rare", 3, "6 is too often")
    fab.turtle("shapes/rare.ttl", SHAPE % "")
    assert "does not meet sh:maxInclusive 5" in fab.findings()[0]["message"]


@pytest.mark.parametrize("validator", ["shacl", "pyshacl"])
def test_a_sparql_constraint_fills_its_own_variables(fab, validator):
    Path("faultlore.toml").write_text(f'validator = "{validator}"')
    fab.audit({})
    fab.turtle(
        "shapes/query.ttl",
        """:Query a sh:NodeShape ; sh:targetClass fmea:Row ; sh:sparql [
            sh:message "rated {?rating}" ;
            sh:select '''PREFIX fmea: <https://w3id.org/faultlore/fmea#>
                SELECT $this ?rating WHERE { $this fmea:severity ?rating }'''
        ] .""",
    )
    assert [(f["message"], f["row"]) for f in fab.findings()] == [("rated 7", 2)]


def test_adding_a_rule_as_protege_saves_it_or_as_text(fab):
    fab.audit({}, {"Item": "Clean", "Effect": "Under-etch", "Severity": 8, "RPN": 96})
    fab.turtle("ontologies/urgent.ttl", ":Urgent a owl:Class .")
    fab.turtle(
        "shapes/urgent.ttl",
        ':NoUrgent sh:targetClass :Urgent ; sh:in () ; sh:message "urgent" .',
    )
    assert fab.findings() == []
    fab.turtle(
        "rules/urgent.ttl",
        """:row a swrl:Variable . :s a swrl:Variable .
        [] a swrl:Imp ; rdfs:label "urgent" ; swrl:body (
            [ a swrl:DatavaluedPropertyAtom ; swrl:propertyPredicate fmea:severity ;
              swrl:argument1 :row ; swrl:argument2 :s ]
            [ a swrl:BuiltinAtom ; swrl:builtin swrlb:greaterThan ; swrl:arguments ( :s 7 ) ] ) ;
          swrl:head ( [ a swrl:ClassAtom ; swrl:classPredicate :Urgent ; swrl:argument1 :row ] ) .
        """,
    )
    assert stages_run_by_check() == ["reason", "validate"]
    assert [(f["message"], f["row"]) for f in fab.findings()] == [("urgent", 3)]

    printed = fab.run("rules").out
    assert "swrlb:greaterThan(?s, 7)" in printed
    for file in Path("rules").glob("*.ttl"):
        file.unlink()
    Path("rules/all.swrl").write_text(printed.replace("(?s, 7)", "(?s, 6)"), "utf-8")
    assert [(f["message"], f["row"]) for f in fab.findings()] == [("urgent", 2), ("urgent", 3)]


def test_a_sites_own_scheme(site):
    site.turtle(
        "ontologies/kitchen.ttl",
        """
        :Kitchen a fmea:ConceptScheme ; fmea:schemeName "kitchen" .
        :Cook a fmea:ConceptClass ; fmea:inScheme :Kitchen ; fmea:causalRank 1 ;
            core:examplePhrase "cook forgets the timer", "chef misreads", "untrained cook" .
        :Oven a fmea:ConceptClass ; fmea:inScheme :Kitchen ; fmea:causalRank 2 ;
            core:examplePhrase "oven too hot", "oven temperature low", "oven heats unevenly" .
        :Food a fmea:ConceptClass ; fmea:inScheme :Kitchen ; fmea:causalRank 3 ;
            core:examplePhrase "bread burnt", "cake raw inside", "soggy pastry" .
        """,
    )
    row = {"Cause": "Cake burnt", "Failure_mode": "Oven too cold", "Effect": "Bread raw inside"}
    ran = site.run("audit", site.sheet("k.csv", row), "--scheme", "kitchen", "--format", "json")
    (audited,) = ran.json["rows"]
    assert audited["failure_mode"]["classes"] == ["Oven"]
    assert (audited["cause_to_mode"], audited["mode_to_effect"]) == ("reversed", "consistent")


def test_nothing_reruns_without_a_change_that_matters(fab):
    fab.audit({})
    assert stages_run_by_check() == []
    fab.edit("ontologies/core.ttl", "### Provenance", "# A comment changes no triple.")
    assert stages_run_by_check() == []
    fab.turtle("ontologies/phrase.ttl", 'fmea:Physical core:examplePhrase "notch in the wall" .')
    assert fab.run("status", "--format", "json").json["stale"][0] == "read"
    assert stages_run_by_check()[0] == "source"
    assert fab.run("status", "--format", "json").json["stale"] == ["index"]


def test_check_lints_the_knowledge(site):
    site.turtle(
        "ontologies/mine.ttl",
        """
        :Pump a owl:Class ; rdfs:subClassOf core:Itme .
        :Seal a owl:Class . :has a owl:ObjectProperty .
        :Pump rdfs:subClassOf
            [ a owl:Restriction ; owl:onProperty :has ; owl:someValuesFrom :Seal ] .
        :Both a owl:Class ; rdfs:subClassOf :Pump, :Seal . :Pump owl:disjointWith :Seal .
        """,
    )
    site.turtle("shapes/mine.ttl", ":Idle a sh:NodeShape ; sh:minLength 1 .")
    Path("rules/mine.swrl").write_text("loose: core:Item(?x) -> core:partOf(?x, ?y)")
    found = {finding["check"]: finding for finding in site.findings()}
    assert "core:Item" in found["undeclared-term"]["message"]
    assert "(has some Seal)" in found["unused-axiom"]["message"]
    assert found["unused-axiom"]["source"] == "ontologies/mine.ttl"
    assert "“Both”" in found["unsatisfiable-class"]["message"]
    assert "“loose”" in found["unsafe-rule"]["message"]
    assert found["shape-matches-nothing"]["source"] == "shapes/mine.ttl"


@pytest.mark.parametrize("name", ["ontologies/site.ttl", "rules/core.ttl", "shapes/new.ttl"])
def test_a_half_saved_file_is_named(site, name):
    site.turtle(name, ":a :b ( :c")
    ran = site.run("check")
    assert ran.status == 2
    assert name in ran.err
    assert "line" in ran.err


def test_a_missing_import_says_how_to_go_on(site):
    site.turtle("ontologies/mine.ttl", ":o a owl:Ontology ; owl:imports <https://example.org/x> .")
    ran = site.run("check")
    assert ran.status == 2
    assert all(part in ran.err for part in ("mine.ttl", "example.org/x", "--skip-missing-imports"))
    ran = site.run("check", "--skip-missing-imports", "--format", "json")
    assert [finding["check"] for finding in ran.json["findings"]] == ["missing-import"]


def test_init_again_refreshes_only_what_was_not_edited(site):
    site.edit("ontologies/site.ttl", "This site", "Our plant")
    Path("rules/core.ttl").unlink()
    result = site.run("init", ".", "--format", "json").json
    assert (result["written"], result["kept"]) == (["rules/core.ttl"], ["ontologies/site.ttl"])
    assert "Our plant" in Path("ontologies/site.ttl").read_text("utf-8")


def test_a_rules_default_prefix_is_the_sites(fab):
    fab.audit({})
    Path("rules/mine.swrl").write_text("mine: fmea:Row(?row) -> :Seen(?row)")
    assert len(fab.select("SELECT ?row { ?row a <https://w3id.org/faultlore/site#Seen> }")) == 1


def test_a_rule_without_a_head_forbids_its_body(fab):
    fab.audit({})
    Path("rules/mine.swrl").write_text("no sevens: fmea:severity(?row, 7) -> ")
    [finding] = fab.findings("inconsistent")
    assert "no sevens" in finding["message"]


def test_a_shape_that_cannot_run_is_named(site):
    shape = ':S sh:targetClass fmea:Row ; sh:property [ sh:path fmea:rpn ; sh:minCount "one" ] .'
    site.turtle("shapes/mine.ttl", shape)
    ran = site.run("check")
    assert ran.status == 2
    assert "mine.ttl" in ran.err


def test_an_event_relinks_no_text_and_an_acceptance_reruns_nothing(fab):
    fab.audit({"RPN": 1})
    fab.add("events", "log.csv", "asset,time,event\nA,2024-01-01,hum")
    [finding] = fab.findings("rpn-mismatch")
    fab.add("events", "log.csv", "asset,time,event\nA,2024-01-01,hum\nA,2024-01-02,knock")
    plant = Workspace()
    plant.check()
    assert plant.stages_run == ["logs", "reason", "validate"]
    accepted = "ASK { ?finding a core:Finding ; core:reason 'known' }"
    assert not plant.query(accepted)
    with Path("ontologies/corrections.ttl").open("a") as file:
        file.write(
            f':a a core:Acceptance ; core:findingId "{finding["id"]}" ; core:reason "known" .'
        )
    plant = Workspace()
    assert [each.accepted for each in plant.check() if each.id == finding["id"]] == ["known"]
    assert plant.query(accepted)
    assert plant.stages_run == ["index"]
