"""Damaged programs never crash the front end, and those that still compile still mean what CPython says."""

import ast
import copy
import random

from rcxc.build import Request, translate
from rcxc.diagnostics import CompileError
from tests.differential.case import MAIN, Case
from tests.differential.compare import Verdict, compare
from tests.differential.oracle import answer
from tests.rcxc.frontend.test_mistakes import PRELUDE, PROGRAMS
from tests.rcxc.frontend.test_programs import CASES

TREES = [ast.parse(case.modules[MAIN]) for case in CASES]
MISTAKES = [ast.parse(PRELUDE + text) for text in PROGRAMS.values()]


def places(tree, kind):
    """Each holder of a node of this kind, with the key under which it holds it."""
    for node in ast.walk(tree):
        for name, value in ast.iter_fields(node):
            if isinstance(value, list):
                yield from ((value, place) for place, item in enumerate(value) if isinstance(item, kind))
            elif isinstance(value, kind):
                yield vars(node), name


def mutant(seed, trees):
    """Put a few expressions or statements in each other's places."""
    rng = random.Random(seed)
    while True:
        tree = copy.deepcopy(rng.choice(trees))
        for _ in range(rng.randint(1, 3)):
            kind = rng.choice([ast.expr, ast.stmt, ast.Name])
            holder, key = rng.choice(list(places(tree, kind)))
            donor, donor_key = rng.choice(
                list(places(tree if rng.random() < 0.8 else rng.choice(trees), kind))
            )
            holder[key] = copy.deepcopy(donor[donor_key])
        try:
            text = ast.unparse(tree)
            ast.parse(text)
        except (SyntaxError, ValueError):
            continue
        return Case(f"mutant-{seed}", {MAIN: text}, (3, 3, 0))


def failure(seed, folder):
    case = mutant(seed, TREES if seed % 3 else TREES + MISTAKES)
    try:
        translate(Request(case.write(folder / str(seed))))
    except CompileError as error:
        return None if all(problem.hint for problem in error.diagnostics) else f"{case}\n{error}"
    if seed % 3 and (expected := answer(case)):
        [result] = compare([case], [expected], "front-end")
        if result.verdict is not Verdict.SAME:
            return f"{case}\n{result.detail}"
    return None


def test_mutants(tmp_path):
    assert [found for seed in range(150) if (found := failure(seed, tmp_path))] == []
