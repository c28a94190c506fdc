"""The benchmark's own judgement of a verdict."""

import pytest

from benchmarks.accuracy import judge
from sheetreader import to_dict
from tests.support.helpers import checked

RIGHT, SLIP = "70||2|20||", "70||1|20||"


@pytest.mark.parametrize(
    ("paper", "mistakes", "read", "right", "at_once", "misleading"),
    [
        (RIGHT, [], RIGHT, 1, 1, 0),
        (SLIP, [{"row": 1}], SLIP, 1, 1, 0),
        (SLIP, [{"row": 1}], ["70", "", {"1": 0.95, "2": 0.05}, "20", "", ""], 1, 0, 0),  # only asked about
        (RIGHT, [], SLIP, 0, 0, 1),  # a false accusation
        (SLIP, [{"row": 1}], RIGHT, 0, 0, 1),  # a silent repair
        ("70||3|0||", [], ["70", "", {"2": 0.6, "3": 0.4}, "0", "", ""], 0, 0, 0),  # wrong, but asked about
    ],
)
def test_a_verdict_is_right_misleading_or_neither(paper, mistakes, read, right, at_once, misleading):
    counts = judge(to_dict(checked([paper])) | {"mistakes": mistakes}, to_dict(checked([read])))
    assert (counts["right"], counts["at_once"], counts["misleading"]) == (right, at_once, misleading)
