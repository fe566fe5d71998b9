"""The JSON API, on the example plant."""

from concurrent.futures import ThreadPoolExecutor

from faultlore.workspace import Workspace

VENT = {"asset": "K-101", "event": "Packing vent flow high", "time": "2025-06-30T08:30:00+02:00"}


def got(client, path, **parameters):
    response = client.get(f"/api/{path}", params=parameters)
    assert response.status_code == 200, response.text
    return response.json()


def test_reading_routes(plant):
    [finding] = got(plant, "findings", check="rpn-mismatch")["findings"]
    assert got(plant, f"findings/{finding['id']}")["row"]["row"]["item"] == "Piston"
    steps = got(plant, f"proofs/{finding['id']}")["steps"]
    assert any("RPN — 24" in steps[at]["statement"] for at in steps[1]["premises"])
    first = got(plant, "search", text="WIPED bearing")[0]
    links = got(plant, "node", term=first["term"])["links"]
    assert ("said to cause", "compressor trips") in [(x["property"], x["value"]) for x in links]
    assert (
        "clogged oil filter" in got(plant, "diagnosis", text="bearing wiped")["causes"][0]["text"]
    )
    assert "Vent the filter" in str(got(plant, "answer", text="How do I replace the oil filter?"))
    assert "core:Asset" in [term["name"] for term in got(plant, "terms")]
    in_a_state = [(one["asset"], one["sensor"]) for one in got(plant, "readings") if one["state"]]
    assert in_a_state == [("K-103", "Discharge temperature")]
    for path, route in plant.get("/openapi.json").json()["paths"].items():
        if path.startswith("/api/") and "get" in route:
            assert route["get"]["responses"]["200"]["content"]["application/json"]["schema"], path
    for path, status in [("findings/f0", 404), ("node?term=x", 400), ("search?text=%20", 422)]:
        response = plant.get(f"/api/{path}")
        assert (response.status_code, type(response.json()["detail"])) == (status, str)


def test_posted_rows_predict_once_and_outlast_the_server(plant, tmp_path):
    def post(kind, *rows):
        response = plant.post(f"/api/{kind}", json=rows)
        assert response.status_code == 200, response.text
        return [(one["asset"], one["failure"]) for one in response.json()["predictions"]]

    assert post("events", VENT) == [("K-101", "Packing rings worn")]
    assert post("events", VENT) == []
    hot = {"asset": "K-102", "sensor": "Discharge temperature", "time": "2025-06-30T07:00:00Z"}
    assert post("readings", hot | {"value": 130}) == []
    assert post("readings", hot | {"asset": "K-101", "value": 160.125}) == [
        ("K-101", "Valve plate cracked")
    ]
    post("failures", {"asset": "K-103", "failure": "Valve plate cracked", "time": hot["time"]})
    names = ['a;b,"c"', "N/A", "0012", "=1+1", "Event", "油压低"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: post("events", VENT | {"event": name}), names))
    plant.process.kill()
    workspace = Workspace(tmp_path)
    assert [one.asset for one in workspace.predict().predictions] == ["K-102", "K-101", "K-101"]
    stored = workspace.query("SELECT ?name { [] rdfs:subClassOf mfpo:Event ; rdfs:label ?name }")
    assert set(names) <= set(stored["name"])


def test_bad_rows_and_other_sites_store_nothing(plant, tmp_path):
    before = (tmp_path / ".faultlore/manifest.json").read_text()
    for change, cause in [({"time": "2025-06-30 08:00"}, "0.time"), ({"asset": " "}, "0.asset")]:
        response = plant.post("/api/events", json=[VENT | change])
        assert (response.status_code, cause in response.text) == (422, True)
    for origin in ("http://other.example", "null", "http://127.0.0.1:1"):
        for path in ("events", "sources/rdf?name=a.ttl"):
            response = plant.post(f"/api/{path}", json=[VENT], headers={"origin": origin})
            assert response.status_code == 403
    assert plant.post("/api/events", json=[VENT] * 20_000).status_code == 413
    unread = plant.post("/api/events", json=[VENT, VENT | {"asset": "\u200b"}])
    assert (unread.status_code, "item 1: it names no asset" in unread.text) == (400, True)
    alarms = (tmp_path / "data/alarms.csv").read_bytes()
    assert plant.post("/api/sources/failures?name=alarms.csv", content=alarms).status_code == 409
    (tmp_path / "ontologies/core.ttl").write_text("")
    assert plant.post("/api/events", json=[VENT]).status_code == 503
    assert len(got(plant, "predictions")["predictions"]) == 2
    assert (tmp_path / ".faultlore/manifest.json").read_text() == before


def test_uploads_and_corrections_of_orders(plant):
    def upload(content, name="june.csv", **options):
        parameters = {"name": name, **options}
        return plant.post("/api/sources/work-orders", params=parameters, content=content)

    assert upload("Was\nlamp leaking\n").json()["detail"].startswith("june.csv")
    assert upload("Text\nx\n", "../june.csv").status_code == 400
    assert upload("Was\nlamp leaking\n", column="text=Was").json()["read"] == 1
    assert upload("Was\nfan noisy\n").status_code == 409
    [finding] = [f for f in got(plant, "findings")["findings"] if f["source"] == "june.csv"]
    order = got(plant, f"findings/{finding['id']}")["order"]
    assert order["text"] == "lamp leaking"
    decision = {"key": order["key"], "kind": "failure"}
    assert plant.post("/api/corrections/orders", json=decision | {"code": "?"}).status_code == 400
    unknown = plant.post("/api/corrections/orders", json=decision | {"key": "W-0"})
    assert (unknown.status_code, "W-0" in unknown.json()["detail"]) == (404, True)
    assert plant.post("/api/corrections/orders", json=decision | {"code": "STD"}).status_code == 204
    assert plant.get(f"/api/findings/{finding['id']}").status_code == 404
    assert upload("Was\nfan noisy\nfan cracked\n", replace=True).json()["removed"] == 1
    sheet = "Item,Failure mode,Cause,Effect\nFan,Blade cracked,Fatigue,No cooling\n"
    scoped = {"name": "fans.csv", "applies_to": "F-9"}
    assert plant.post("/api/sources/fmea", params=scoped, content=sheet).status_code == 200
    assert any("“F-9”" in found["message"] for found in got(plant, "findings")["findings"])


def test_a_moved_workspace_keeps_adding_to_the_same_sources(tmp_path):
    def receive(workspace, minute):
        row = [f"2025-01-01T00:0{minute}:00Z", "trip"]
        workspace.inbox.upload(
            "failures", "a.csv", f"time,failure\n{','.join(row)}".encode(), replace=True
        )
        workspace.inbox.append("events", ["time", "event"], [row])

    receive(Workspace.create(tmp_path / "old"), 1)
    receive(moved := Workspace((tmp_path / "old").rename(tmp_path / "new")), 2)
    assert [source["read"] for source in moved.status()["sources"]] == [1, 2]
