"""Make a failing program as small as it can be while it fails in the same way."""

import ast
from dataclasses import replace
from itertools import islice

from tests.differential.compare import Verdict, compare
from tests.differential.oracle import answer

JAVAC_BATCH = 16


def shrink(case, result, target, options):
    def is_alike(other):
        return other.verdict is result.verdict and (
            other.verdict is Verdict.DIFFERENT or _kind(other.detail) == _kind(result.detail)
        )

    def failing(cases, answers):
        return [is_alike(other) for other in compare(cases, answers, target, options)]

    return smallest(case, failing, JAVAC_BATCH if target == "lejos" else 1)


def smallest(case, failing, batch=1):
    """`failing(cases, answers)` says which of some programs still show the fault."""
    while True:
        before = case
        for edits in (_statement_edits, _expression_edits):
            for module in reversed(case.modules):
                case = _sweep(case, module, edits, failing, batch)
        if case == before:
            return case


def _kind(detail):
    return "".join(character for character in detail[:40] if not character.isdigit())


def _sweep(case, module, edits, failing, batch):
    """One pass over the possible edits. After one that works, it goes on from the same place."""
    place = 0
    candidates = _candidates(case, module, edits, place)
    while tried := list(islice(candidates, batch)):
        _, cases, answers = zip(*tried, strict=True)
        for (number, smaller, _), fails in zip(tried, failing(cases, answers), strict=True):
            if fails:
                case, place = smaller, number
                candidates = _candidates(case, module, edits, place)
                break
    return case


def _candidates(case, module, edits, first):
    tree = ast.parse(case.modules[module])
    length = len(ast.unparse(tree))
    for number, _ in islice(enumerate(edits(tree)), first, None):
        if len(text := ast.unparse(tree)) < length:
            smaller = replace(case, modules=case.modules | {module: text + "\n"})
            if (expected := answer(smaller)) is not None:
                yield number, smaller, expected


def _statement_edits(tree):
    """Changes the tree, yields, and changes it back."""
    for node in list(ast.walk(tree)):
        for field in ("body", "orelse", "cases"):
            body = getattr(node, field, None)
            for place in reversed(range(len(body) if isinstance(body, list) else 0)):
                stmt = body[place]
                arms = [getattr(stmt, "body", []), getattr(stmt, "orelse", [])]
                arms += [arm.body for arm in getattr(stmt, "cases", [])]
                is_definition = isinstance(stmt, ast.FunctionDef | ast.ClassDef | ast.match_case)
                for inner in [[], *(arm for arm in arms if arm and not is_definition)]:
                    rest = body[:place] + inner + body[place + 1 :]
                    setattr(node, field, rest or ([ast.Pass()] if field == "body" else []))
                    yield
                    setattr(node, field, body)


def _expression_edits(tree):
    for node in list(ast.walk(tree)):
        for field, value in ast.iter_fields(node):
            for place, expr in enumerate(value if isinstance(value, list) else [value]):
                if not isinstance(expr, ast.expr) or isinstance(getattr(expr, "ctx", None), ast.Store):
                    continue
                inner = [child for child in ast.iter_child_nodes(expr) if isinstance(child, ast.expr)]
                for simpler in [ast.Constant(1), ast.Constant(0), *inner]:
                    is_list = isinstance(value, list)
                    setattr(
                        node, field, [*value[:place], simpler, *value[place + 1 :]] if is_list else simpler
                    )
                    yield
                    setattr(node, field, value)
