"""The whole NQC file."""

from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from rcxc.backends.lego.instructions import Code, Instr
from rcxc.backends.lego.nqc.declarations import Declarations, Scope
from rcxc.backends.lego.nqc.expression_trees import Step, TreeBuilder
from rcxc.backends.lego.nqc.flowchart import flowchart
from rcxc.backends.lego.nqc.names import Names
from rcxc.backends.lego.nqc.structuring import Statement, structure
from rcxc.backends.lego.nqc.syntax import Syntax
from rcxc.backends.lego.plan import Plan
from rcxc.backends.source_quotes import one_line, quote
from rcxc.formats.lego_image import Kind
from rcxc.formats.opcodes import Op


@dataclass
class _Part:
    keyword: str
    name: str
    scope: Scope
    body: list[Statement]


class Source:
    """`expected` has, for each task and sub, the instructions that nqc will emit, apart from plain jumps."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._declarations = declarations = Declarations(plan.routines)
        builder = TreeBuilder(plan.routines)
        self._steps = {r: builder.build(r, declarations.spare_slots(r)) for r in plan.routines}
        declarations.declare(builder.unneeded)
        self.expected: dict[tuple[Kind, int], Code] = {
            (routine.kind, routine.number): _expected(steps) for routine, steps in self._steps.items()
        }

    def text(self) -> str:
        declarations = self._declarations
        syntax = Syntax(self._plan.routines, declarations)
        parts = []
        for routine in sorted(self._plan.routines, key=lambda routine: not routine.is_sub):
            scope = declarations.scopes[routine]
            body = structure(flowchart(self._steps[routine], syntax), Names(scope.names))
            self._add_comments(body, "")
            parts.append(_Part(routine.kind.name.lower(), declarations.routines[routine], scope, body))
        return _template().render(
            name=one_line(self._plan.name),
            reserved=declarations.reserved,
            outer=declarations.outer,
            parts=parts,
        )

    def _add_comments(self, statements: list[Statement], last: str) -> str:
        for statement in statements:
            if statement.span and (comment := quote(statement.span, self._plan.routines[0].span)) != last:
                statement.comment = last = comment
            last = self._add_comments(statement.otherwise, self._add_comments(statement.body or [], last))
        return last


def _expected(steps: list[Step]) -> Code:
    code: Code = []
    is_counting = False
    for step in steps:
        instr = step.instr
        if step.is_repeat:
            code += step.code
        elif instr.op is Op.COUNT_DOWN:
            code += [] if is_counting else [Instr(Op.SUBTRACT, instr.span), Instr(Op.TEST, instr.span)]
        elif instr.op not in (None, Op.JUMP, Op.RETURN):
            code += step.code
        is_counting = step.is_repeat or (is_counting and instr.op is None)
    return code


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("program.nqc.j2")
