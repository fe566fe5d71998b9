"""Each competency question, against the example's files or another way to the same answer."""

import pandas as pd
import pytest

from faultlore.shipped import SHIPPED


def orders(example):
    return pd.read_csv(example.root / "data/work-orders.csv").query("Date != '2025-06-31'")


def costliest_assets(example, found):
    costs = orders(example).groupby("Asset")["Cost"].sum().sort_values(ascending=False)
    assert found[["asset", "cost"]].to_numpy().tolist() == [[*pair] for pair in costs.items()]


def failure_modes_by_cost(example, found):
    assert int(sum(found["cost"])) == orders(example).query("Type == 'Corrective'")["Cost"].sum()
    assert found["cost"].is_monotonic_decreasing


def findings_by_check(example, found):
    assert found["findings"].sum() == len(example.check())


def open_predictions(example, found):
    predicted = sorted(example.predict().predictions, key=lambda one: -one.criticality["high"])
    assert [*found["asset"]] == [one.asset for one in predicted] == ["K-102", "K-103"]
    assert [*found["until"]] == [pd.Timestamp(one.latest) for one in predicted]


def past_fixes(example, found):
    assert ["bearing shell wiped", "replaced the main bearing", 2] in found.to_numpy().tolist()


def procedure_steps(example, found):
    own = found[found["job"] == "Suction valve replacement"]
    assert [*own["unit"]] == ["Removal"] * 4 + ["Installation"] * 4


def riskiest_rows(example, found):
    assert found.loc[0, ["risk", "item"]].tolist() == [378, "Piston rod packing"]


def root_causes_of_an_effect(example, found):
    causes = set(found[found["effect"] == "valve does not close"]["cause"])
    assert causes == {"corrosion"}


def time_between_failures(example, found):
    failures = example.orders().query("kind == 'failure' and asset == 'K-101'")
    dates = failures.groupby("failure")["date"].min().sort_values()
    [days] = found[found["asset"] == "K-101"]["days"]
    assert float(days) == pytest.approx(dates.diff().mean() / pd.Timedelta(days=1), abs=0.05)


@pytest.mark.parametrize("name", sorted(file.stem for file in (SHIPPED / "queries").glob("*.rq")))
def test_a_question_has_the_right_answer(example, name):
    globals()[name.replace("-", "_")](example, example.query(name))


def test_questions_run_by_name_with_values(example, faultlore):
    def query(*arguments):
        return faultlore("-w", example.root, "query", *arguments)

    assert "Everything that is said to lead to a trip" in query().out
    assert "disc pack cracked" in query("root-causes").out
    assert query("costliest-assets", "--set", "asset=P-110").out.split()[3:] == [
        "P-110",
        "3670",
        "3",
    ]
    assert query("costliest-assets", "--set", 'asset=" } #').out.split() == [
        "asset",
        "cost",
        "orders",
    ]
    assert "?absent" in query("costliest-assets", "--set", "absent=1").err


@pytest.mark.parametrize(
    "query",
    [
        "SELECT ?from ?service { VALUES (?from ?service) { (-1.5 'FROM <urn:a> SERVICE') } }",
        'SELECT ?x { BIND ("\\u00e9cafe" AS ?x) } # FROM <urn:a> SERVICE',
        "SELECT ?x { BIND ('''it's\nfrom <urn:a>''' AS ?x) }",
        "PREFIX service: <urn:from> SELECT ?x { BIND (service:service AS ?x) }",
        "BASE <https://w3id.org/faultlore/graph/> PREFIX g: <> PREFIX h: <> "
        "SELECT * FROM g:asserted FROM <asserted> { core:Asset a owl:Class }",
    ],
)
def test_words_that_look_like_keywords_do_no_harm(example, query):
    assert len(example.query(query)) == 1


def test_an_assets_faults_include_those_of_its_parts(example):
    answer = example.ask("What faults does P-110 have?")
    assert len(answer.sentences) == 4
    assert {source.partition(" row")[0] for source in answer.sources} == {"work-orders.csv"}
