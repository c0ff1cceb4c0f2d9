"""Blocks against single instructions, interrupts, changing code, and hooks."""

from random import Random

import pytest

from rcxhost.sim.brick.h8.cpu import NEVER, NMI, Alarm
from rcxhost.sim.brick.h8.instructions import BRANCHES, Mode, decode
from rcxhost.sim.brick.h8.operations import OPERATIONS
from rcxhost.sim.brick.h8.profile import Profile
from tests.rcxhost.sim.h8.chip import DEVICE, FAST, SLEEP, SLOW, STACK, chip, run

HANDLER = 0xFE00
COUNT_FOR_EVER = "0b00 0b00 0b00 0b00 40f6"


def random_program(chance):
    """Loop-free. R5, R6 and R7 stay pointers, to slow memory, fast memory and the stack."""
    pieces = []
    while len(pieces) < 80:
        first = chance.choice(
            (chance.randrange(0x2000), chance.randrange(0x5000, 0x8000), chance.getrandbits(16))
        )
        second = chance.choice((chance.randrange(0, 20, 2), chance.randrange(0x6000, 0x7800, 0x10)))
        instruction = decode(first, second)
        if instruction is None or instruction.name not in (
            *OPERATIONS,
            *BRANCHES,
            "mov",
            "stc",
            "adds",
            "subs",
        ):
            continue
        words = f"{first:04x}{second:04x}"[: 2 * instruction.length]
        if instruction.name in BRANCHES:
            pieces.append(words[:2] + "02" + f"{chance.randrange(0x80, 0x100) & 0xF9:02x}{second & 0xFF:02x}")
        elif all(is_safe(operand, instruction.width) for operand in instruction.operands):
            pieces.append(words)
    return "".join(pieces) + SLEEP


def is_safe(operand, width):
    if operand.mode in (Mode.BYTE_REGISTER, Mode.WORD_REGISTER):
        return operand.register & 7 < 5
    if operand.mode is Mode.ABSOLUTE:
        return operand.value >= 0xFF88 or operand.value < 20
    if operand.mode in (Mode.POST_INCREMENT, Mode.PRE_DECREMENT) and width == 1:
        return False
    return operand.mode is Mode.IMMEDIATE or (operand.register >= 5 and operand.value < 20)


@pytest.mark.parametrize("seed", range(4))
def test_blocks_do_what_single_instructions_do(seed):
    chance = Random(seed)
    for _ in range(15):
        code, ccr, data = random_program(chance), chance.getrandbits(8), chance.randbytes(200)
        registers = {f"r{number}": chance.getrandbits(16) for number in range(5)}
        outcomes = []
        for is_traced in (False, True):
            cpu = chip(code, ccr=ccr, **registers, r5=0x9064, r6=0xFE64, r7=0xFE80)
            for start in (0x9000, 0xFE00):
                cpu.memory.write(start, data)
            if is_traced:
                cpu.trace(lambda *_: None)
            run(cpu)
            outcomes.append(([cpu.registers[n] for n in range(8)], cpu.ccr, cpu.now, cpu.memory.words))
        assert outcomes[0] == outcomes[1], code


def with_handler(cpu, code=SLEEP, vectors=(16,)):
    for vector in vectors:
        cpu.memory.fill_rom(2 * vector, [HANDLER])
    cpu.memory.write(HANDLER, bytes.fromhex(code))
    return cpu


@pytest.mark.parametrize("due", range(5000, 5036, 5))
def test_an_interrupt_comes_at_the_instruction_at_which_it_is_due(due):
    cpu = with_handler(chip(COUNT_FOR_EVER, ccr=0x05))
    Alarm(cpu, lambda: cpu.pulse(16)).set(due)
    run(cpu)
    rounds, rest = divmod(due - 1, 36)
    done = min(rest // 6 + 1, 5)
    assert cpu.registers[0] == 4 * rounds + min(done, 4)
    assert (cpu.memory.word(STACK - 2), cpu.memory.byte(STACK - 4)) == (SLOW + 2 * (done % 5), 0x05)
    assert cpu.is_masked
    assert cpu.now == 36 * rounds + (36 if done == 5 else 6 * done) + 14 + 2


def test_the_lowest_vector_wins_and_rte_restores_the_flags():
    cpu = with_handler(chip("0000" + SLEEP, ccr=0x01), "0780 0480 5670")
    cpu.memory.fill_rom(2 * 20, [HANDLER + 2])
    entered = []
    for address in (HANDLER, HANDLER + 2):
        cpu.observe(address, lambda address=address: entered.append(address - HANDLER))
    cpu.pulse(20)
    cpu.pulse(16)
    assert run(cpu).ccr == 0x01
    assert entered == [0, 2, 2]


def test_no_interrupt_comes_straight_after_the_mask_is_cleared():
    cpu = with_handler(chip("0b00 067f 0b00 0b00", ccr=0x80))
    cpu.request(16, True)
    assert run(cpu).registers[0] == 2


def test_only_an_nmi_passes_the_mask():
    cpu = with_handler(chip(COUNT_FOR_EVER, ccr=0x80), vectors=(NMI, 16))
    cpu.request(16, True)
    cpu.run(1000)
    assert not cpu.is_asleep
    cpu.pulse(NMI)
    assert run(cpu).pc == HANDLER + 2


def test_sleep_skips_to_the_next_alarm():
    cpu = with_handler(chip(SLEEP + "0b00" + SLEEP), "5670")
    Alarm(cpu, lambda: cpu.pulse(16)).set(10**12)
    cpu.run(100)
    assert cpu.next_due == 10**12
    cpu.run(10**13)
    assert (cpu.registers[0], cpu.now, cpu.next_due) == (1, 10**13, NEVER)


@pytest.mark.parametrize("store", ["6b818006", "6a898007", "0000 69a1", "0000 68b9"])
def test_a_block_may_rewrite_its_own_next_instruction(store):
    assert run(chip(store + "0000 f801" + SLEEP, r1=0xF802, r2=SLOW + 6, r3=SLOW + 7)).registers[0] == 2


def test_code_that_is_overwritten_is_translated_again():
    cpu = chip("6b81fd80 5e00fd80 0883" + SLEEP)
    cpu.memory.write(FAST, bytes.fromhex("0000 5470"))
    for value in (1, 2, 4):
        cpu.pc, cpu.is_asleep, cpu.registers[1] = SLOW, False, 0xF800 | value
        run(cpu)
    assert cpu.registers[3] >> 8 == 7


def test_a_store_that_was_translated_before_its_target_was_code_is_noticed():
    cpu = chip("6b81fd80 5920", r2=FAST)
    cpu.memory.write(FAST, bytes.fromhex("0000" + SLEEP))
    for value in (1, 2, 3):
        cpu.pc, cpu.is_asleep, cpu.registers[1] = SLOW, False, 0xF800 | value
        assert run(cpu).registers[0] == value


def test_rom_ignores_writes():
    assert run(chip("6b810010 6b000010" + SLEEP, r0=1, r1=5)).registers[0] == 0


def test_a_device_is_reached_at_the_time_of_its_instruction():
    cpu = chip(f"0000 28{DEVICE & 0xFF:x} 0000 6898" + SLEEP, r1=DEVICE)
    seen = []
    cpu.memory.connect(DEVICE, lambda: seen.append(cpu.now) or 7, lambda value: seen.append((cpu.now, value)))
    run(cpu)
    assert seen == [15, (30, 7)]


def test_hooks_come_and_go_in_code_that_has_already_run():
    cpu = chip("0b00 6b809000 40f8")
    cpu.run(3600)
    counts, writes = [], []

    def observer():
        counts.append(cpu.registers[0])

    def watcher(address):
        writes.append(cpu.memory.byte(address))

    cpu.observe(SLOW + 2, observer)
    cpu.memory.watch([0x9001], watcher)
    cpu.run(7200)
    cpu.unobserve(SLOW + 2, observer)
    cpu.memory.unwatch([0x9001], watcher)
    cpu.run(10800)
    assert counts == writes == list(range(101, 201))


def test_python_can_stand_in_for_a_routine():
    cpu = chip("5e001234" + SLEEP, r0=20)

    def double():
        cpu.registers[0] *= 2
        cpu.spend(100)
        return cpu.pop()

    cpu.replace(0x1234, double)
    assert (run(cpu).registers[0], cpu.now) == (40, 16 + 100 + 6)


def test_a_profile_counts_states_by_address_and_can_leave_handlers_out():
    cpu = with_handler(chip("5e00fd80 5e00fd80" + SLEEP), "5e00fd80 5670")
    cpu.memory.write(FAST, bytes.fromhex("5090 5470"))
    profile = Profile(cpu)
    cpu.pulse(16)
    run(cpu)
    shared = range(FAST, FAST + 4)
    assert (profile.states(shared), profile.states(shared, with_masked=False)) == (66, 44)
    assert profile.states(range(SLOW, SLOW + 8)) == 32
    assert profile.runs[FAST] == 3
