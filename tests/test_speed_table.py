import pytest

from benchmarks.case import Case
from benchmarks.table import Comparison, speed_tables

CASE = Case(method="m", against="peer", target=4, peer=None, agree=None, shapes=((1, 1), (2, 2)))


def row(n, ratio, agreed=True):
    return Comparison(CASE.name, n, n, 2, peer=ratio, ours=1.0, megabytes=n, agreed=agreed)


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ([row(1, 2), row(2, 12.5)], "2.0 | 12.5 | **5.0** | 2.0 at 1×1 | 4 | yes | 2.0"),
        ([row(1, 1), row(2, 9)], "1.0 | 9.0 | **3.0** | 1.0 at 1×1 | 4 | **no** | 2.0"),
        ([row(1, 200), row(2, 1.9)], "200 | 1.9 | **19.5** | 1.9 at 2×2 | 4 | **no** | 2.0"),
        ([row(1, 5), row(2, 20, False)], "5.0 | DISAGREE | **10.0** | 5.0 at 1×1 | 4 | **no** | 2.0"),
        (
            [row(1, 5), Comparison(CASE.name, 2, 2, 2, peer=99)],
            "5.0 | – | **5.0** | 5.0 at 1×1 | 4 | yes | 1.0",
        ),
        ([row(1, 5)], "5.0 | not run | **5.0** | 5.0 at 1×1 | 4 | so far | 1.0"),
    ],
)
def test_a_target_needs_the_mean_every_shape_and_agreement(results, expected):
    assert speed_tables([CASE], results).splitlines()[2] == f"| `m` | peer | {expected} |"
