from hypothesis import given
from hypothesis import strategies as st

from rcx import codes
from rcx.codes import Condition, Phase
from rcxhost.live.protocol.reports import HitCounter, Report, read_report


def report(hits, life=1, restarted=False):
    count = (codes.FIRST_HIT_COUNT + hits) % codes.HIT_COUNTS
    return Report(2, Phase.PLAY, restarted, count, life, Condition.FINE)


def new_hits(*reports):
    counter = HitCounter()
    return [counter.count(each).new_hits for each in reports]


def test_a_report_is_read_and_other_packets_are_not():
    assert read_report(bytes([0x53, 0x79, 9, 0x0D])) == Report(8, Phase.PLAY, True, 9, 3, Condition.STUNNED)
    assert read_report(bytes([0xF7, 1])) is None


@given(st.binary(min_size=3, max_size=3))
def test_any_three_bytes_are_some_report(data):
    assert read_report(b"\x53" + data).hits == data[1]


def test_repeats_wraps_and_old_reports_add_nothing_wrongly():
    assert new_hits(report(0, restarted=True), report(3), report(3), report(9), report(8), report(200)) == [
        *(0, 3, 0, 6, 0, 191)
    ]


def test_a_restart_keeps_what_was_counted_even_if_it_draws_the_same_life():
    fresh = report(1, restarted=True)
    assert new_hits(report(0, restarted=True), report(5), fresh, fresh, report(2)) == [0, 5, 1, 0, 1]
    assert new_hits(report(2, restarted=True), fresh) == [2, 1]


def test_hits_from_before_a_missed_reset_do_not_count():
    assert new_hits(report(40), report(41)) == [0, 1]


def test_a_restart_that_draws_an_earlier_life_is_no_twin():
    counter = HitCounter()
    assert not any(counter.count(report(0, life, restarted=True)).is_twin for life in (1, 2, 1))


def test_a_reset_that_draws_the_life_of_a_start_is_new():
    first = report(1, restarted=True)
    assert new_hits(first, first._replace(by_reset=True)) == [1, 1]


def test_twins_are_counted_apart_and_noticed():
    counter = HitCounter()
    reports = [report(2, 1, True), report(1, 2, True), report(3, 1), report(1, 2)]
    assert [counter.count(each) for each in reports] == [
        *((2, True, False), (1, True, False), (1, False, True), (0, False, True))
    ]


@given(
    st.lists(
        st.tuples(st.integers(0, 30), st.sampled_from(["", "lost", "twice", "ack", "restart"])), max_size=60
    )
)
def test_every_reported_hit_counts_exactly_once(steps):
    counter, counted, expected = HitCounter(), 0, 0
    life, hits, reported, restarted = 0, 0, 0, True
    for more, fate in steps:
        if fate == "restart":
            life, hits, reported, restarted = life + 1, 0, 0, True
        hits += more
        if fate == "lost" and hits - reported < 200:
            continue
        for _ in range(2 if fate == "twice" else 1):
            counted += counter.count(report(hits, life, restarted)).new_hits
        expected, reported = expected + hits - reported, hits
        restarted = restarted and fate != "ack"
    assert counted == expected
