"""Control-flow queries on structured code: endless loops, jumps and falling through."""

from rcxc.ir import nodes as ir
from rcxc.ir.walk import statements


def is_endless(loop: ir.Loop) -> bool:
    """Whether only a jump can leave it."""
    return isinstance(loop.condition, ir.Const) and loop.condition.value != 0


def has_jump(body: ir.Body, kind: type[ir.Break | ir.Continue], label: ir.Label) -> bool:
    return any(isinstance(stmt, kind) and stmt.label is label for stmt in statements(body))


def falls_through(body: ir.Body) -> bool:
    """Whether control may run off the end. Only the last statement is looked at."""
    match body[-1] if body else None:
        case ir.Break() | ir.Continue() | ir.Return() | ir.Fail():
            return False
        case ir.If() as branch:
            return falls_through(branch.then) or falls_through(branch.otherwise)
        case ir.Loop() as loop:
            return not is_endless(loop) or has_jump(loop.body, ir.Break, loop.label)
        case ir.Block() as block:
            return falls_through(block.body) or has_jump(block.body, ir.Break, block.label)
    return True
