"""`owl:sameAs` by merging: equal terms become one while rules run, and many again at the end."""

from collections.abc import Collection

from faultlore.compute.database import among
from faultlore.rdf.terms import OWL
from faultlore.reason.sql.facts import ANYTHING, Facts, Span

__all__ = ["Equality"]


class Equality:
    """Keeps the table `merged(id, leader)`; a group's leader is its lowest number."""

    def __init__(self, facts: Facts, constants: Collection[int]) -> None:
        self.input = "(SELECT s, p, o FROM facts WHERE stamp = 0)"
        """The asserted facts, which merging would otherwise lose."""
        self.merged: str | None = None
        self._facts = facts
        self._constants = constants
        self._seen = -1

    def run(self) -> int:
        """Merge the terms that new facts say are the same; gives how many."""
        facts, database = self._facts, self._facts.database
        same, span = facts.id(OWL.sameAs), Span(self._seen, facts.stamp)
        self._seen = facts.stamp
        if not facts.count(same, span):
            return 0
        with database.scratch():
            leaders, count = self._leaders(facts.select([same], span))
            if not count:
                return 0
            earlier = ""
            if self.merged:
                earlier = (
                    f" UNION ALL SELECT m.id, coalesce(n.leader, m.leader) FROM {self.merged} AS m "
                    f"LEFT JOIN {leaders} AS n ON m.leader = n.id"
                )
            else:
                self.input, _ = database.store(f"SELECT * FROM {self.input} AS f", keep=True)
            self.merged, _ = database.store(f"SELECT id, leader FROM {leaders}{earlier}", keep=True)
            is_stale = " OR ".join(f"{place} IN (SELECT id FROM {leaders})" for place in "spo")
            stale, rows = database.store(f"SELECT s, p, o FROM facts WHERE {is_stale}")
            database.delete("facts", is_stale)
            facts.add(_replaced(stale, leaders, "id", "leader"), "eq-rep", [ANYTHING], rows)
        named = among("id", self._constants)
        facts.renamed = dict(database.run(f"SELECT id, leader FROM {self.merged} WHERE {named}"))
        return count

    def expand(self) -> None:
        """Say of each member of a group what has been found for its leader."""
        facts = self._facts
        if self.merged:
            members = (
                f"(SELECT * FROM {self.merged} UNION SELECT leader, leader FROM {self.merged})"
            )
            has_leader = " OR ".join(f"{n} IN (SELECT leader FROM {self.merged})" for n in "spo")
            shared = f"(SELECT s, p, o FROM facts WHERE {has_leader})"
            copies = _replaced(shared, members, "leader", "id")
            facts.add(copies, "eq-rep", [ANYTHING], facts.count(ANYTHING))
            facts.renamed = {}

    def _leaders(self, pairs: str) -> tuple[str, int]:
        """Connected components: hook each term to its lowest neighbour, and halve the paths."""
        database = self._facts.database
        edges, rows = database.store(
            f"SELECT greatest(s, o) AS id, least(s, o) AS leader FROM {pairs} AS f "
            "WHERE s <> o AND o > 0"
        )
        leaders, count = f"(SELECT * FROM {edges} WHERE FALSE)", 0
        while rows:
            leaders, count = database.store(
                f"SELECT * FROM {leaders} AS l "
                f"UNION ALL SELECT id, min(leader) FROM {edges} GROUP BY 1"
            )
            step = "FROM {0} AS a {1} JOIN {0} AS b ON a.leader = b.id"
            while database.run(f"SELECT count(*) {step.format(leaders, '')}")[0][0]:
                leaders, _ = database.store(
                    "SELECT a.id, coalesce(b.leader, a.leader) AS leader "
                    + step.format(leaders, "LEFT")
                )
            edges, rows = database.store(
                "SELECT DISTINCT greatest(x, y) AS id, least(x, y) AS leader FROM ("
                "SELECT coalesce(a.leader, e.id) AS x, coalesce(b.leader, e.leader) AS y "
                f"FROM {edges} AS e LEFT JOIN {leaders} AS a ON e.id = a.id "
                f"LEFT JOIN {leaders} AS b ON e.leader = b.id) AS r WHERE x <> y"
            )
        return leaders, count


def _replaced(triples: str, pairs: str, old: str, new: str) -> str:
    columns = ", ".join(f"coalesce(m{n}.{new}, f.{n}) AS {n}" for n in "spo")
    joins = " ".join(f"LEFT JOIN {pairs} AS m{n} ON f.{n} = m{n}.{old}" for n in "spo")
    return f"SELECT {columns} FROM {triples} AS f {joins}"
