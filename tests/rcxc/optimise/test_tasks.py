"""A switch can come anywhere, and a task can be restarted."""

from rcxc.optimise.analysis.sharing import Sharing
from tests.rcxc.ir.interpreter import interpret

COUNTER = """
    step = 5
    count = 0
    @task
    def tick():
        global count
        while True:
            count += step
            print(count)
            wait(100)
    tick.start()
"""


def names(storage):
    return {each.name for each in storage}


def test_a_spin_sees_another_tasks_write(optimised):
    program = optimised("""
        flag = False
        @task
        def raise_flag():
            global flag
            wait(50)
            flag = True
        raise_flag.start()
        while not flag:
            pass
        print(1)
    """)
    assert names(Sharing(program).shared) == {"flag"}
    assert interpret(program).printed == [1]


def test_a_copy_of_a_shared_global_is_kept(listing):
    text = listing(COUNTER + "    seen = count\n    if seen > 9:\n        print(seen)")
    assert "seen = $count" in text and "print(seen)" in text


def test_a_value_from_before_the_start_is_not_read_after_it(optimised):
    program = optimised("""
        level = eye.raw()
        @task
        def change():
            global level
            level += 1
            print(level)
        before = level
        change.start()
        wait(100)
        print(before)
    """)
    assert interpret(program, (7, 0, 0)).printed == [8, 7]


def test_a_constant_global_and_a_private_one_take_no_global_slot(listing):
    text = listing(COUNTER)
    assert "$" not in text and "count = count + 5" in text


def test_a_global_survives_the_restart_of_its_only_task(optimised):
    program = optimised(COUNTER + "    wait(50)\n    tick.start()\n    wait(50)\n    tick.stop()")
    sharing = Sharing(program)
    assert (names(sharing.shared), names(sharing.exposed)) == (set(), {"count"})
    assert interpret(program).printed == [5, 10]


def test_every_write_that_another_task_can_see_is_made(listing):
    assert "$count = 1\n    $count = 2" in listing(COUNTER + "    count = 1\n    count = 2")


def test_tasks_that_never_start_or_do_nothing_go(listing):
    assert (
        listing("""
        @task
        def never():
            print(2)
        @task
        def idle():
            pass
        if eye.raw() > 2000:
            never.start()
        idle.start()
        never.stop()
        print(1)
    """)
        == "print(1)"
    )
