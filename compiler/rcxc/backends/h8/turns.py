"""Which loops must give the other tasks a turn, since they may neither wait nor end soon."""

from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds
from rcxc.ir.walk import statements, written_by

LONGEST_RUN = 64  # Rounds of a counted loop that may go by without a turn.


def must_yield(loop: ir.Loop) -> bool:
    return not (_always_waits(loop.body) or _is_short(loop))


def _always_waits(body: ir.Body) -> bool:
    for stmt in body:
        match stmt:
            case ir.Idle():
                return True
            case ir.Wait(time) if bounds(time).low > 0:
                return True
            case ir.Call(function) if _always_waits(function.body):
                return True
            case ir.If(_, then, otherwise) if _always_waits(then) and _always_waits(otherwise):
                return True
        if any(isinstance(inner, ir.Continue | ir.Return) for inner in statements((stmt,))):
            return False
    return False


def _is_short(loop: ir.Loop) -> bool:
    match loop.condition, loop.step:
        case ir.Compare(_, ir.Load(counter) as tested), (
            ir.Assign(var, ir.Binary(op, ir.Load(old), ir.Const(n))),
        ):
            counts = var is old is counter and n and op in (ir.BinaryOp.ADD, ir.BinaryOp.SUBTRACT)
            is_alone = not any(counter in written_by(stmt) for stmt in statements(loop.body))
            low, high = bounds(tested)
            return bool(counts) and is_alone and not counter.is_global and high - low <= LONGEST_RUN
    return False
