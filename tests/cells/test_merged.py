"""Merged cells by causal cues and by mutual information."""

from dataclasses import replace

import pytest

from faultlore.fmea.merged import find_merged, read_cues
from faultlore.shipped import SHIPPED
from faultlore.workspace.knowledge import Knowledge


@pytest.fixture(scope="module")
def merged():
    cues = read_cues(Knowledge(SHIPPED).graph)
    return lambda method, *texts: find_merged(texts, replace(cues, method=method))


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Seal wear leading to oil loss", ("Seal wear", "oil loss")),
        ("Oil loss due to seal wear", ("seal wear", "Oil loss")),
        ("Dust causes wear resulting in play", ("Dust", "wear", "play")),
    ],
)
def test_a_chain_is_split_in_causal_order(merged, text, parts):
    [found] = merged("cues", text)
    assert (found.kind, found.parts) == ("chain", parts)


def test_an_interaction_is_no_list(merged):
    [found] = merged("cues", "High humidity combined with salt")
    assert (found.kind, found.parts) == ("interaction", ("High humidity", "salt"))


def test_mutual_information_finds_two_patterns_with_no_cue_between(merged):
    texts = [f"{words} {n}" for words in ("oxide too thin", "metal line open") for n in range(4)]
    texts += ["oxide too thin metal line open"]
    assert [bool(each) for each in merged("patterns", *texts)] == [False] * 8 + [True]
    assert not any(merged("cues", *texts))
    assert all(merged("union", *texts, "Wear causing play")[-2:])


@pytest.mark.parametrize("text", ["Lead screw worn", "Nuts and bolts missing", "Leak"])
def test_one_concept_is_left_alone(merged, text):
    assert merged("union", text) == [None]
