"""A global that the top-level code only initialises, and one task uses, can live in that task's slots."""

from collections import defaultdict

from rcxc.backends.lego.instructions import Code, Instr, Item, Reg, Routine, SlotArray
from rcxc.backends.lego.liveness import named_registers
from rcxc.formats.opcodes import Op


def localise_globals(routines: list[Routine]) -> None:
    """Move each such initialisation to the start of the task, which is then the global's only user."""
    main = routines[0]
    runners: dict[Reg, int] = defaultdict(int)
    for routine in routines[1:]:
        for reg in named_registers(routine.code):
            runners[reg] |= routine.runners
    mentions: dict[Reg | SlotArray, Code] = defaultdict(list)
    for instr in main.code:
        for reg in instr.registers():
            mentions[reg.array or reg].append(instr)
        for arg in instr.args:
            if type(arg) is Item:
                mentions[arg.array].append(instr)

    tasks = {task.runners: task for task in routines[1:] if not task.is_sub}
    moved: set[Instr] = set()
    for owner, code in mentions.items():
        regs = owner.regs if isinstance(owner, SlotArray) else [owner]
        users = {runners[reg] for reg in regs} - {0}
        # If it is not atomic, it is neither shared nor written by a task that runs more than once.
        if len(users) == 1 and (task := tasks.get(users.pop())) and not regs[0].is_atomic and _sets_up(code):
            task.code[:0] = code
            moved.update(code)
    main.code = [instr for instr in main.code if instr not in moved]


def _sets_up(code: Code) -> bool:
    are_constants = all(instr.op is Op.SET and type(instr.args[1]) is int for instr in code)
    return are_constants and len({instr.result for instr in code}) == len(code)
