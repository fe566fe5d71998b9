"""FAULTLORE_FUZZ=N tries N new inputs a test, in the place of the few seeded ones."""

import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from faultlore.shipped import SHIPPED
from faultlore.workspace.knowledge import Knowledge

EXAMPLES = int(os.environ.get("FAULTLORE_FUZZ", "0"))
ODD = [
    *"\0\t\n\r\f\x1a\x1c\x85\xa0\u2028\ufeff\uffff \"'\\#,;|.:-+<>()[]{}@^?_%&/=0²٣①１İßſ水😀",
    *("\r\n", '"""', "\\u0000", "\\ud800", "1e999", "9" * 30, "9" * 5000, "-1", "NaN", ""),
]


@st.composite
def mutations(draw, samples):
    """A sample with stretches replaced by odd characters, or by stretches of any sample."""
    text = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(1, 4))):
        # Hypothesis favours small numbers, which would leave a sample's end alone.
        start = draw(st.integers(0, 1 << 16)) * 7919 % (len(text) + 1)
        other = draw(st.sampled_from(samples))
        at = draw(st.integers(0, 1 << 16)) * 7919 % len(other)
        new = draw(st.sampled_from(ODD) | st.integers(0, 40).map(lambda n: other[at : at + n]))  # noqa: B023
        text = text[:start] + new + text[start + draw(st.sampled_from([0, 0, 1, 1, 2, 5, 30])) :]
    return text


@pytest.fixture(scope="session")
def fuzz():
    """Gives `check` mutations of the samples."""

    def run(check, *samples, examples=100):
        chosen = settings(
            max_examples=EXAMPLES or examples,
            derandomize=not EXAMPLES,
            database=None,
            suppress_health_check=list(HealthCheck),
        )
        chosen(given(text=mutations(samples))(check))()

    return run


@pytest.fixture(scope="session")
def knowledge():
    return Knowledge(SHIPPED)
