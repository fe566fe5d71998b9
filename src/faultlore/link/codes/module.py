"""A site's list of codes as an ontology module."""

from collections.abc import Collection, Sequence

from faultlore.link.codes.proposals import Proposal
from faultlore.rdf.graph import Graph
from faultlore.rdf.identity import digest
from faultlore.rdf.terms import BASE, OWL, RDF, RDFS, SKOS, Namespace, literal
from faultlore.rdf.triples import Triples, concat, from_rows, rows, without
from faultlore.workorders.listed import read_list
from faultlore.workorders.vocabulary import MODES

__all__ = ["CODES", "approved", "is_settled", "with_proposals"]

CODES = Namespace(f"{BASE}codes#")
_MODULE = f"<{BASE}codes>"
_HEADER = (
    (_MODULE, RDF.type, OWL.Ontology),
    (_MODULE, OWL.imports, f"<{BASE}failure-modes>"),
    (_MODULE, RDFS.label, literal("This site's failure codes", language="en")),
)


def is_settled(module: Triples) -> bool:
    """Whether a person has approved or edited anything in the list."""
    return Graph(module).text(_MODULE, MODES.proposedAs) != _fingerprint(module)


def approved(module: Triples) -> Triples:
    """The list with every code approved."""
    marks = [(code.term, MODES.isApproved, literal(True)) for code in read_list(Graph(module))]
    return concat([without(module, "p", MODES.isApproved), from_rows(marks)])


def with_proposals(
    earlier: Triples, proposals: Sequence[Proposal], in_use: Collection[str]
) -> Triples:
    """The proposals in the place of the codes that are neither approved nor in use.

    A proposal that covers what an earlier code did takes its id, and no id is given twice.
    """
    graph = Graph(earlier)
    codes = read_list(graph)
    kept = {
        c.term for c in codes if c.term in in_use or graph.text(c.term, MODES.isApproved) == "true"
    }
    by_cover = {
        (code.classes, code.modes): code for code in sorted(codes, key=lambda c: c.term in kept)
    }
    numbers = [graph.text(_MODULE, MODES.lastNumber) or "", *(code.code[1:] for code in codes)]
    last = max((int(number) for number in numbers if number.isdecimal()), default=0)
    added = list(_HEADER)
    for proposal in proposals:
        if same := by_cover.get((proposal.classes, (proposal.family,))):
            term, code = same.term, same.code
        else:
            last += 1
            term, code = CODES[f"C{last:02}"], f"C{last:02}"
        if term not in kept:
            added += [
                (term, RDF.type, OWL.NamedIndividual),
                (term, RDF.type, MODES.ListedCode),
                (term, RDFS.label, literal(proposal.label, language="en")),
                (term, MODES.code, literal(code)),
                *((term, MODES.coversFunction, item_class) for item_class in proposal.classes),
                (term, MODES.coversMode, proposal.family),
                *((term, SKOS.example, literal(text)) for text in proposal.examples),
            ]
    rest = without(earlier, "s", _MODULE, *({code.term for code in codes} - kept))
    module = concat([from_rows([*added, (_MODULE, MODES.lastNumber, literal(last))]), rest])
    if rest.num_rows:
        return module  # it holds a person's work, so it stays settled
    return concat([from_rows([(_MODULE, MODES.proposedAs, literal(_fingerprint(module)))]), module])


def _fingerprint(module: Triples) -> str:
    return digest(sorted(set(rows(without(module, "p", MODES.proposedAs)))))
