"""Control-flow simplification: blocks and jumps become `else` arms and loop conditions.

Unreachable code is dropped.
"""

from rcxc.ir import nodes as ir
from rcxc.ir.control_flow import falls_through, has_jump, is_endless
from rcxc.ir.rewrite import map_statements, same_or_new, with_loop_parts
from rcxc.ir.walk import statements
from rcxc.optimise.analysis.routine_info import RoutineInfo
from rcxc.optimise.simplify.branches import join_neighbours, simplify_branch
from rcxc.optimise.simplify.conditions import as_condition, both, opposite

# Each early exit that becomes an `else` makes the tree one deeper.
MAX_NESTING = 80

# A jump's kind and label, without its span. A bare `return` has no label.
_Jump = tuple[type[ir.Break | ir.Continue | ir.Return], ir.Label | None]
_RETURN: _Jump = (ir.Return, None)


def simplify_control_flow(body: ir.Body, _info: RoutineInfo) -> ir.Body:
    return _Simplifier().body(body, (_RETURN,))


def _jump(stmt: ir.Stmt) -> _Jump | None:
    if isinstance(stmt, ir.Break | ir.Continue):
        return type(stmt), stmt.label
    return _RETURN if isinstance(stmt, ir.Return) and not stmt.values else None


class _Simplifier:
    """`ends` are the jumps that have the same destination as falling off the end of the body."""

    def __init__(self) -> None:
        self._depth = 0
        self._as_break: dict[_Jump | None, ir.Label] = {}

    def body(self, body: ir.Body, ends: tuple[_Jump, ...]) -> ir.Body:
        self._depth += 1
        result: list[ir.Stmt] = []
        for index, stmt in enumerate(body):
            following = _jump(body[index + 1]) if index + 1 < len(body) else None
            is_last = index + 1 == len(body) or following in ends
            own_ends = ends if is_last else (following,) if following else ()
            pieces: ir.Body
            match stmt:
                case ir.If():
                    if not is_last and (nested := self._with_rest(stmt, body, index + 1, ends)):
                        stmt, own_ends, is_last = nested, ends, True
                    then, otherwise = self.body(stmt.then, own_ends), self.body(stmt.otherwise, own_ends)
                    pieces = simplify_branch(stmt, stmt.condition, then, otherwise)
                case ir.Loop():
                    pieces = self._loop(stmt, own_ends)
                case ir.Block():
                    pieces = self._block(stmt, own_ends)
                case ir.Break() | ir.Continue() | ir.Return():
                    if _jump(stmt) not in ends:
                        label = self._as_break.get(_jump(stmt))
                        result.append(ir.Break(label, stmt.span) if label else stmt)
                    break
                case _:
                    pieces = (stmt,)
            for piece in pieces:
                if result and isinstance(piece, ir.If) and (joined := join_neighbours(result[-1], piece)):
                    result[-1] = joined
                else:
                    result.append(piece)
            if is_last or not falls_through(pieces):
                break
        self._depth -= 1
        return same_or_new(body, result)

    def _with_rest(self, stmt: ir.If, body: ir.Body, start: int, ends: tuple[_Jump, ...]) -> ir.If | None:
        """Move the rest of the body into a branch that can jump past it, so that the jump can go."""
        if not ends or self._depth > MAX_NESTING:
            return None
        is_guard = len(stmt.then) == 1 and _jump(stmt.then[0]) in ends
        if not is_guard and not (_leaves(stmt.then, ends) or _leaves(stmt.otherwise, ends)):
            return None
        rest = body[start:]
        continues = falls_through(stmt.then), falls_through(stmt.otherwise)
        if all(continues) and not _is_trivial(rest, ends):
            return None
        then, otherwise = stmt.then + rest * continues[0], stmt.otherwise + rest * continues[1]
        return ir.If(stmt.condition, then, otherwise, stmt.span)

    def _block(self, block: ir.Block, ends: tuple[_Jump, ...]) -> ir.Body:
        body = self.body(block.body, (*ends, (ir.Break, block.label)))
        first = next((i for i, stmt in enumerate(body) if has_jump((stmt,), ir.Break, block.label)), None)
        if first is None:
            return body
        if ends:
            kind, label = ends[-1]

            def redirect(stmt: ir.Stmt) -> ir.Stmt:
                if _jump(stmt) != (ir.Break, block.label):
                    return stmt
                if label is None:
                    return ir.Return((), stmt.span)
                return ir.Break(label, stmt.span) if kind is ir.Break else ir.Continue(label, stmt.span)

            return map_statements(body, redirect)
        if body is block.body and first == 0:
            return (block,)
        return *body[:first], ir.Block(block.label, body[first:], block.span)

    def _loop(self, loop: ir.Loop, ends: tuple[_Jump, ...]) -> ir.Body:
        label, condition = loop.label, as_condition(loop.condition)
        outer = self._as_break
        self._as_break = outer | {jump: label for jump in ends if jump != _RETURN}
        body = self.body(loop.body, ((ir.Continue, label),))
        self._as_break = outer
        if isinstance(condition, ir.Const) and not condition.value:
            return ()
        if not falls_through(body) and not has_jump(body, ir.Continue, label):
            once = (ir.Block(label, body, loop.span),)
            return once if isinstance(condition, ir.Const) else (ir.If(condition, once, (), loop.span),)
        while body and isinstance(test := body[0], ir.If) and not test.otherwise and test.then:
            if _jump(test.then[0]) != (ir.Break, label):
                break
            condition, body = both(condition, opposite(test.condition)), body[1:]
        loop = with_loop_parts(loop, condition, body, loop.step)
        return _with_only_exit_first(loop) or (loop,)


def _with_only_exit_first(loop: ir.Loop) -> ir.Body | None:
    """`while True: (if done: finish; break); rest` becomes `(while not done: rest); finish`."""
    if not (is_endless(loop) and loop.body and isinstance(test := loop.body[0], ir.If)):
        return None
    for finish, stay, is_then in ((test.then, test.otherwise, True), (test.otherwise, test.then, False)):
        if falls_through(finish):
            continue
        if _jump(finish[-1]) == (ir.Break, loop.label):
            finish = finish[:-1]
        body = stay + loop.body[1:]
        if not has_jump(finish + body, ir.Break, loop.label) and not has_jump(
            finish, ir.Continue, loop.label
        ):
            condition = opposite(test.condition) if is_then else test.condition
            return ir.Loop(loop.label, condition, body, loop.step, loop.span), *finish
    return None


def _leaves(body: ir.Body, ends: tuple[_Jump, ...]) -> bool:
    """Whether the body holds one of `ends`. A `return` does not count: it is as small as an `else`."""
    return any(isinstance(stmt, ir.Break | ir.Continue) and _jump(stmt) in ends for stmt in statements(body))


def _is_trivial(rest: ir.Body, ends: tuple[_Jump, ...]) -> bool:
    """Whether a second copy costs no more than the jump that it saves."""
    match rest:
        case (ir.Assign(value=ir.Const() | ir.Load()), *others):
            return not others or _jump(others[0]) in ends
    return False
