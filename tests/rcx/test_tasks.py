"""Tasks that are made more than once, and library objects that tasks share."""

from itertools import pairwise

import pytest

from rcx import Port

# Shifts one task against the other by a few bytecodes, so that the rounds try every way to interleave.
DAWDLE = """
        def dawdle(steps):
            for _ in range(steps):
                random.seed(1)
"""


def test_each_call_and_pass_makes_its_own_task(start):
    robot = start("""
        def later(seconds):
            @task
            def alarm():
                wait(1000 * seconds)
                print(seconds)
            alarm.start()
        class Alarm:
            def __init__(self, seconds):
                self.seconds = seconds
            @task
            def ring(self):
                wait(1000 * self.seconds)
                print(self.seconds)
        def launch(job):
            job.start()
        def by_object(seconds):
            launch(Alarm(seconds).ring)
        def last():
            wait(7000)
            print(7)
        def by_name():
            task(last).start()
        later(2); later(1)
        for seconds in range(3, 5):
            later(seconds)
        by_object(LightSensor(Port.S1).raw() - 1017); by_object(5)
        by_name(); by_name()
        later(40)
    """)
    assert robot.run_to_end() == [1, 2, 3, 4, 5, 6, 7, 7, 40]


def test_a_task_that_is_over_before_the_next_is_made_takes_one_place(start):
    robot = start("""
        def blink(number, is_patient):
            @task
            def lamp():
                print(number)
                wait(200)
            lamp.start()
            if is_patient:
                wait_until(lambda: not lamp.running())
                return
            wait(100)
            lamp.stop()
        for number in range(20):
            blink(number, number % 2)
    """)
    assert robot.run_to_end() == list(range(20))


def test_a_watch_that_another_task_pauses_never_jumps(start):
    robot = start(f"""{DAWDLE}
        watch = StopWatch()
        @task
        def look():
            before = 0
            while True:
                now = watch.time()
                if not before <= now < before + 700 or watch.seconds() > now // 1000 + 1:
                    print(now)
                before = now
        wait(100)
        look.start()
        for steps in range(30):
            dawdle(steps)
            watch.pause()
            dawdle(steps % 3)
            watch.resume()
        look.stop()
        print(watch.time() > 100)
    """)
    assert robot.run_to_end() == [1]


def test_a_reset_and_a_pause_at_once_both_count(start):
    robot = start(f"""{DAWDLE}
        watch = StopWatch()
        @task
        def clear():
            dawdle(10)
            watch.reset()
        for steps in range(20):
            watch.resume()
            wait(2000)
            clear.start()
            dawdle(steps)
            watch.pause()
            wait(1500)
            print(watch.time() < 500)
    """)
    assert robot.run_to_end(200) == [1] * 20


@pytest.mark.parametrize("action", ["stop", "start"])
def test_a_task_that_is_cut_short_leaves_the_watch_whole(start, action):
    robot = start(f"""{DAWDLE}
        watch, total = StopWatch(), StopWatch()
        @task
        def toggle():
            while True:
                watch.pause()
                watch.resume()
        wait(3000)
        for steps in range(25):
            toggle.start()
            dawdle(steps)
            toggle.{action}()
            print(2900 < watch.time() <= total.time() + 100)
        toggle.stop()
    """)
    assert robot.run_to_end() == [1] * 25


def test_the_packets_of_two_tasks_never_mix(start):
    robot = start(f"""{DAWDLE}
        def send(number):
            ir.send_packet(number, number, number)
        @task
        def other():
            dawdle(5)
            send(2)
        for steps in range(12):
            other.start()
            dawdle(steps)
            send(1)
            wait(400)
    """)
    robot.run_to_end()
    assert sorted(packet[1:] for packet in robot.packets) == [b"\1\1\1"] * 12 + [b"\2\2\2"] * 12


def test_only_one_task_takes_a_message(start):
    robot = start("""
        def listen():
            while True:
                if message := ir.receive():
                    print(message)
        task(listen).start()
        listen()
    """)
    for number in range(1, 16):
        robot.send_message(number, at=number * 0.307)
    robot.advance(5.5)
    assert robot.printed == list(range(1, 16))


def test_of_two_orders_to_the_wheels_one_wins_whole(start):
    robot = start(f"""{DAWDLE}
        base, lamp = DriveBase(Motor(Port.A), Motor(Port.C)), Motor(Port.B)
        @task
        def other():
            dawdle(6)
            base.drive(LightSensor(Port.S1).raw() - 1048)
        for steps in range(14):
            other.start()
            dawdle(steps)
            base.dc(100, 100)
            wait(400)
            print(steps)
            wait(100)
    """)
    for rounds in range(14):
        robot.run_until(lambda rounds=rounds: len(robot.printed) > rounds)
        assert robot.motor(Port.A) == robot.motor(Port.C)
        assert robot.motor(Port.A).percent in (100, -25)


def test_asking_a_sequence_does_not_disturb_a_draw(start):
    robot = start("""
        from rcx.sequence import TargetSequence
        sequence = TargetSequence((2, 2, 2), 6)
        @task
        def look():
            while True:
                assert sequence.choices() <= 3
        look.start()
        for _ in range(6):
            print(sequence.draw(random.randrange))
        look.stop()
    """)
    drawn = robot.run_to_end(300)
    assert sorted(drawn) == [0, 0, 1, 1, 2, 2]
    assert all(first != second for first, second in pairwise(drawn))
