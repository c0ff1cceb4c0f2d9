import random
from statistics import mean

import pytest

from rcxhost.link.downloads.block_size import BlockSizer, Link


def sizes_on(link, seed):
    sizer, chance = BlockSizer(), random.Random(seed)
    for _ in range(60):
        yield sizer.size
        tries = 1
        while chance.random() > link.share(sizer.size):
            tries += 1
        sizer.record(sizer.size, tries)


@pytest.mark.parametrize(
    ("link", "least", "most"),
    [(Link(1.0, 0.0), 200, 200), (Link(0.49, 0.0), 140, 200), (Link(1.0, 0.015), 25, 60)],
    ids=["perfect", "packets lost", "noise"],
)
def test_only_noise_makes_blocks_small(link, least, most):
    assert least <= mean(size for seed in range(8) for size in sizes_on(link, seed)) <= most
