from rcxhost.testing import Robot

HEAD = """
from rcx import wait
from rcx.subsumption import Arbiter, Layer

def show(value: int) -> None:
    print(value)

arbiter = Arbiter(show, rest=-1)
"""


def outputs(tmp_path, target, source):
    path = tmp_path / "layers.py"
    path.write_text(HEAD + source, encoding="utf-8")
    robot = Robot(path, target)
    robot.advance(4)
    return robot.printed


def test_the_highest_claim_wins_and_the_others_keep_running(tmp_path, target):
    source = """
def high(layer: Layer) -> None:
    wait(600)
    layer.claim(100)
    wait(1000)
    layer.release()
    wait(9000)

def low(layer: Layer) -> None:
    wait(200)
    for step in range(1, 5):
        layer.claim(step)
        wait(600)

arbiter.add_behaviour(high)
arbiter.add_behaviour(low)
arbiter.start()
"""
    assert outputs(tmp_path, target, source) == [-1, 1, 100, 3, 4, -1]


def test_a_stopped_behaviours_claims_lapse_on_every_output(tmp_path, target):
    source = """
def show_other(value: int) -> None:
    print(value + 50)

other = Arbiter(show_other)

def grab(layer: Layer) -> None:
    wait(400)
    layer.claim(7)
    wait(300)
    extra.claim(8)
    wait(9000)

grabber = arbiter.add_behaviour(grab)
extra = other.add_layer(owner=grabber)
arbiter.start()
wait(200)
other.start()
wait(1000)
grabber.stop()
wait(500)
grabber.start()
"""
    printed = outputs(tmp_path, target, source)
    assert [value for value in printed if value < 50] == [-1, 7, -1, 7]
    assert [value for value in printed if value >= 50] == [50, 58, 50, 58]


def test_a_claim_at_once_needs_no_arbiter_but_yields_to_higher_ones(tmp_path, target):
    source = """
high = arbiter.add_layer()
low = arbiter.add_layer()
low.claim(1, at_once=True)
high.claim(2)
low.claim(3, at_once=True)
print(low.is_subsumed())
print(high.is_subsumed())
"""
    assert outputs(tmp_path, target, source) == [1, 1, 0]
