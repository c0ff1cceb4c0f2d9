"""`make bench` has all the kernels."""

import pytest

from bench.kernels_vs_gcc import GCC, KERNELS, states_against_gcc


@pytest.mark.needs(GCC)
@pytest.mark.parametrize("kernel", KERNELS[::15], ids=lambda path: path.stem)
def test_a_kernel_prints_what_it_does_in_c_in_about_as_many_states(kernel):
    _, ratio = states_against_gcc(kernel)
    assert 0.3 < ratio < 2
