"""Cheaper prints. The display tracks a variable, so a print can often skip selecting it, or copying to it."""

from rcxc.backends.lego.allocation.coalescing import Group
from rcxc.backends.lego.instructions import (
    DEAD_ENDS,
    FAILED_LINE,
    Code,
    Input,
    Instr,
    Reg,
    Routine,
    loop_depths,
)
from rcxc.backends.lego.liveness import label_positions, named_registers, reachable
from rcxc.formats.opcodes import Op

DELAYS = frozenset({Op.WAIT, Op.CALL, Op.START_TASK, Op.RETURN, Op.STOP_ALL})
MOMENT = 12  # Instructions and labels.


def select_view_once(routines: list[Routine], may_poll: bool) -> Code:
    """Drop repeated selections of one view, and give the start-up code that replaces them."""
    body, views = routines[0].code, _views(routines)
    shown = views[0].args[-1] if views else None
    if type(shown) is not Reg or any(view.args != views[0].args for view in views):
        return []
    start_up: Code = []
    needless = set(views)
    if _runs_once(body, views[0]):
        needless.remove(views[0])
    elif _shows_at_once(body, needless, may_poll) and (
        len(views) > 1 or loop_depths(body)[body.index(views[0])]
    ):
        start_up = [
            Instr(Op.SET, routines[0].span, (shown, 0)),
            Instr(Op.USER_VIEW, routines[0].span, views[0].args),
        ]
    else:
        return []
    for routine in routines:
        routine.code = [instr for instr in routine.code if instr not in needless]
    return start_up


def watch_printed_variable(routines: list[Routine], groups: dict[Reg, Group]) -> None:
    """If every value that a variable gets is printed at once, the display can follow the variable itself."""
    main, views = routines[0], _views(routines)
    shown = views[0].args[-1] if views else None
    if type(shown) is not Reg or shown.bit or any(view.args != views[0].args for view in views):
        return
    code, copies = main.code, [instr for instr in main.code if instr.result is shown]
    is_chosen_early = bool(copies) and copies[0].args[1] == 0 and code[code.index(copies[0]) + 1] is views[0]
    zero = copies.pop(0) if is_chosen_early else None
    source = copies[0].args[1] if copies else None
    if type(source) is not Reg or not source.bit or (source.array and source.array.is_indexed):
        return
    if any(copy.op is not Op.SET or copy.args[1] is not source for copy in copies):
        return
    if any(reg is shown or reg is source for other in routines[1:] for reg in named_registers(other.code)):
        return
    if zero:
        code = _view_after_first_value(code, zero, source, copies[0])
    positions = label_positions(code)
    is_seen = reachable(code, starts=[code.index(view) for view in views])
    writes = (index for index, instr in enumerate(code) if instr.result is source and is_seen[index])
    if not all(_is_copied_soon(code, positions, index, copies) for index in writes):
        return
    source.bit, source.is_atomic = 0, True
    groups[source].members, groups[source].needs_global = 0, True
    main.code = [instr for instr in code if instr not in copies]
    for instr in main.code:
        instr.args = tuple(source if arg is shown else arg for arg in instr.args)


def _view_after_first_value(code: Code, zero: Instr, source: Reg, first_copy: Instr) -> Code:
    """The start-up code shows 0 until the first print. The variable's own first value will do as well."""
    start = code.index(zero)
    end = next(
        i for i in range(start, len(code)) if not code[i].op or code[i].target or code[i] is first_copy
    )
    writes = [index for index in range(end) if code[index].result is source]
    if not writes:
        return code
    after = max(writes[-1], start + 1) + 1
    return [*code[:start], *code[start + 2 : after], code[start + 1], *code[after:]]


def _views(routines: list[Routine]) -> Code:
    """The program's own, and not those that show the line of a failure."""
    code = (instr for routine in routines for instr in routine.code)
    views = (instr for instr in code if instr.op in (Op.USER_VIEW, Op.SELECT_VIEW))
    return [view for view in views if not view.failure and view.args[-1] != FAILED_LINE]


def _is_copied_soon(code: Code, positions: dict[Instr, int], write: int, copies: Code) -> bool:
    pending = [(write, MOMENT)]
    while pending:
        index, left = pending.pop()
        instr = code[index]
        if instr not in copies:
            if not left or instr.op in DELAYS or (left < MOMENT and instr.result is code[write].result):
                return False
            following = [index + 1] * (instr.op not in DEAD_ENDS)
            pending += [
                (i, left - 1) for i in following + ([positions[instr.target]] if instr.target else [])
            ]
    return True


def _shows_at_once(code: Code, views: set[Instr], may_poll: bool) -> bool:
    """Whether the program only computes, and neither waits nor polls, until it first shows a number."""
    positions = label_positions(code)
    # NQC's `repeat` has its way out at the top, but does not take it before the first round.
    repeats = {
        top: test
        for start, top, test in zip(code, code[1:], code[2:], strict=False)
        if test.op is Op.COUNT_DOWN and test.target and top in positions and start.result is test.result
        if start.op is Op.SET and type(start.args[1]) is int and start.args[1] > 0
        if not views.isdisjoint(code[positions[top] : positions[test.target]])
    }
    untaken = set(repeats.values())
    code = [instr for instr in code if instr not in untaken]
    positions = label_positions(code)
    is_early = reachable(code, lambda instr: instr in views or instr.failure is not None)
    last_reading = -1
    for index, instr in enumerate(code):
        if is_early[index]:
            if any(type(arg) is Input for arg in instr.args):
                last_reading = index
            polls = may_poll and instr.target and positions[instr.target] < last_reading
            if polls or instr.op in DELAYS or instr.target in repeats:
                return False
    return not views.isdisjoint(code)


def _runs_once(code: Code, instr: Instr) -> bool:
    """Whether it is outside all loops, and nothing after it can be reached without it."""
    if instr not in code:
        return False
    index = code.index(instr)
    calls_first = any(earlier.op in (Op.CALL, Op.START_TASK) for earlier in code[:index])
    return not (
        calls_first
        or loop_depths(code)[index]
        or any(reachable(code, lambda other: other is instr)[index + 1 :])
    )
