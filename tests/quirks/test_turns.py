"""The lock on a shared object relies on tasks that take their turns at one pace."""

ROUNDS = 15
COUNTING = f"""
    from rcx import _brick
    total = 0
    def count(pause):
        global total
        for n in range({ROUNDS}):
            _brick.acquire(speaker)
            old = total
            wait(pause * (n & 1))
            total = old + 1
            _brick.release(speaker)
            wait(pause * (n % 3))
    @task
    def eager():
        count(0)
    @task
    def sleepy():
        count(10)
    @task
    def third():
        count(0)
    eager.start()
    sleepy.start()
    third.start()
    count(10)
    wait_until(lambda: not (eager.running() or sleepy.running() or third.running()))
    print(total)
"""


def test_one_task_at_a_time_holds_a_lock_while_packets_come(platform):
    robot = platform.start(COUNTING)
    for n in range(40):
        robot.send_message(1, at=0.047 * n)
    assert robot.run_to_end() == [4 * ROUNDS]
