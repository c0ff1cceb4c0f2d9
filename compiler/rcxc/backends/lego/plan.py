"""The driver for `direct` and `nqc`: optimise, lower, allocate, write the image, and check that it fits."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rcxc.artifact import Artifact, Mark, SourceMap, Usage
from rcxc.backends.lego.allocation.coalescing import coalesce_registers
from rcxc.backends.lego.allocation.global_localisation import localise_globals
from rcxc.backends.lego.allocation.slot_assignment import assign_slots
from rcxc.backends.lego.analysis.program_facts import ProgramFacts
from rcxc.backends.lego.datalog import datalog_warnings
from rcxc.backends.lego.encoding import locate
from rcxc.backends.lego.instructions import Instr, Item, Probe, Routine
from rcxc.backends.lego.liveness import Liveness, named_registers
from rcxc.backends.lego.lowering.emitter import SHRINK_HINT, Style
from rcxc.backends.lego.lowering.prologue_epilogue import PrologueEpilogue
from rcxc.backends.lego.lowering.statements import Lowering
from rcxc.backends.lego.peepholes.copy_propagation import drop_dead_fixed_stores, propagate_copies
from rcxc.backends.lego.peepholes.display import watch_printed_variable
from rcxc.backends.lego.peepholes.jump_threading import simplify_jumps
from rcxc.backends.lego.peepholes.motors import motor_owners, optimise_motors
from rcxc.checks.listing import remaining_checks
from rcxc.diagnostics import CompileError, Diagnostic, Span, error_at
from rcxc.formats import limits
from rcxc.formats.lego_image import Image, write_image
from rcxc.formats.opcodes import Op, operand_count
from rcxc.ir.nodes import Program
from rcxc.ir.rewrite import copy_program
from rcxc.optimise.costs import FOR_SIZE, FOR_SPEED
from rcxc.optimise.pipeline import optimise
from rcxc.targets import Target

HOPELESS = 2.5  # No other attempt can save a program that is this many times the brick's memory.


@dataclass
class Plan:
    name: str
    routines: list[Routine]  # The tasks in their order, and then the subs.
    prints: float  # An upper bound on the numbers printed, which may be infinite.
    for_speed: bool


class Placed(NamedTuple):
    """Where an instruction is in the image."""

    unit: str
    start: int
    end: int
    instr: Instr


class Output(NamedTuple):
    image: Image
    placed: list[Placed]
    texts: dict[str, str]


def build(program: Program, target: Target, write: Callable[[Plan], Output]) -> Artifact:
    """Try for quick code first, and for small code in few slots only if that does not fit."""
    refusal = None
    for facts, style, dump in _attempts(program, is_structured=target is Target.NQC):
        routines = _lower(facts, style)
        try:
            output = _fit(
                Plan(program.name, routines, facts.trip_counts.worst_case.prints, style.for_speed),
                style,
                write,
            )
        except _HopelessError:
            raise
        except CompileError as error:
            refusal = error
        else:
            source_map = SourceMap(tuple(_marks(output.placed, style.is_checked)))
            usage = _usage(output.image, routines)
            image = write_image(output.image)
            warnings = (*program.warnings, *datalog_warnings(routines, facts.trip_counts.worst_case.prints))
            texts, checks = output.texts | dump, remaining_checks(facts.program)
            return Artifact(program.name, target, image, texts, source_map, usage, warnings, checks=checks)
    assert refusal is not None
    raise refusal


class _HopelessError(CompileError):
    """No other attempt could make it fit."""


def _attempts(original: Program, is_structured: bool) -> Iterator[tuple[ProgramFacts, Style, dict[str, str]]]:
    """The ways to build a program, from the quickest code to the smallest, each with the optimiser's dump."""
    is_checked = original.options.checked
    for costs in (FOR_SPEED, FOR_SIZE):
        program = copy_program(original)
        dump = optimise(program, costs)
        _check_tasks(program)
        facts = ProgramFacts(program)
        if costs is FOR_SPEED:
            yield facts, Style(is_structured, is_checked), dump
        elif any(len(runners) > 1 for runners in facts.sharing.runners.values()):
            yield facts, Style(is_structured, is_checked, for_speed=False, shares_subs=False), dump
        yield facts, Style(is_structured, is_checked, for_speed=False), dump


def _fit(plan: Plan, style: Style, write: Callable[[Plan], Output]) -> Output:
    routines = plan.routines
    groups = coalesce_registers(routines, style.for_speed)
    watch_printed_variable(routines, groups)
    rough = [(i, 1 + operand_count(i.op)) for routine in routines for i in routine.code if i.op]
    if (total := sum(size for _, size in rough)) > HOPELESS * limits.MEMORY:
        raise _HopelessError(_too_large(f"about {total}", rough))
    assign_slots(routines, groups, use_counters=style.for_speed and not style.is_structured)
    for routine in routines:
        routine.code = simplify_jumps([i for i in routine.code if not _does_nothing(i)], style.is_structured)
        if len(routine.code) == 1 and routine.code[0].op is Op.RETURN:  # A download cannot be empty.
            routine.code.insert(0, Instr(Op.WAIT, routine.span, (0,)))
    output = write(plan)
    if output.image.size > limits.MEMORY:
        raise CompileError(
            _too_large(str(output.image.size), [(p.instr, p.end - p.start) for p in output.placed])
        )
    return output


def _lower(facts: ProgramFacts, style: Style) -> list[Routine]:
    lowering = Lowering(facts, style)
    routines = lowering.run()
    for routine in routines:
        routine.code = simplify_jumps(routine.code, style.is_structured)
    drop_dead_fixed_stores(routines)
    _run_peepholes(routines, style)
    if not style.for_speed:
        localise_globals(routines)
    owners = motor_owners(routines)  # Before the prologue and epilogue, which race with no task.
    start = PrologueEpilogue(facts, lowering.storage, lowering.out, routines).add()
    optimise_motors(routines, owners, start)
    _run_peepholes(routines, style)
    return routines


def _run_peepholes(routines: list[Routine], style: Style) -> None:
    liveness = Liveness()
    for routine in reversed(routines):
        propagate_copies(routine, liveness)
        routine.code = simplify_jumps(routine.code, style.is_structured)


def _does_nothing(instr: Instr) -> bool:
    if instr.op is Op.SET:
        return locate(instr.args[0]) == locate(instr.args[1])
    return instr.op is Op.ADD and locate(instr.args[1]) == locate(0)


def _check_tasks(program: Program) -> None:
    if len(program.tasks) > limits.TASKS:
        raise error_at(
            program.tasks[limits.TASKS].span,
            f"the program needs {len(program.tasks)} tasks, counting its top-level code, "
            f"and the brick has {limits.TASKS}",
            "do the work of two tasks in one loop, or use the lejos or native target",
        )


def _too_large(total: str, sizes: list[tuple[Instr, int]]) -> Diagnostic:
    lines: Counter[Span] = Counter()
    for instr, size in sizes:
        lines[Span(instr.span.source, instr.span.line)] += size
    line, most = lines.most_common(1)[0]
    return Diagnostic(
        next(instr.span for instr, _ in sizes if instr.span[:2] == line[:2]),
        f"the program needs {total} bytes, and the brick has {limits.MEMORY}; "
        f"this line takes the most, {most}",
        SHRINK_HINT,
    )


def _marks(placed: list[Placed], is_checked: bool) -> Iterator[Mark]:
    for unit, start, end, instr in placed:
        guard = instr.guard
        slots = (
            guard.array.slots
            if type(guard) is Item
            else range(guard.length)
            if type(guard) is Probe
            else None
        )
        yield Mark(
            unit,
            start,
            end,
            instr.span,
            instr.may_overflow,
            slots,
            instr.failure,
            instr.detail,
            instr.limit,
            is_checked,
        )


def _usage(image: Image, routines: list[Routine]) -> tuple[Usage, ...]:
    slots = {reg.slot for routine in routines for reg in named_registers(routine.code)}
    return (
        Usage("bytes", image.size, limits.MEMORY),
        Usage("tasks", len(image.tasks), limits.TASKS),
        Usage("globals", sum(slot < limits.GLOBALS for slot in slots), limits.GLOBALS),
        Usage("subs", len(image.subs), limits.SUBS),
    )
