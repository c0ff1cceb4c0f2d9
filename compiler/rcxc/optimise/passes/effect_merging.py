"""Effect merging: adjacent waits, and adjacent motor commands that differ only in the motor."""

from dataclasses import replace

from rcxc.ir import nodes as ir
from rcxc.ir.primitives import Effect
from rcxc.ir.rewrite import map_bodies, same_or_new
from rcxc.optimise.analysis.routine_info import RoutineInfo
from rcxc.optimise.simplify.comparisons import same_value


def merge_effects(body: ir.Body, info: RoutineInfo) -> ir.Body:
    result: list[ir.Stmt] = []
    for stmt in body:
        if result and (merged := _merged(result[-1], stmt)):
            result[-1] = merged
        else:
            result.append(map_bodies(stmt, lambda inner: merge_effects(inner, info)))
    return same_or_new(body, result)


def _merged(first: ir.Stmt, second: ir.Stmt) -> ir.Stmt | None:
    match first, second:
        case (
            ir.Do(effect=Effect.MOTOR, arguments=(ir.Const(value=mask), mode, power)),
            ir.Do(effect=Effect.MOTOR, arguments=(ir.Const(value=other_mask), other_mode, other_power)),
        ) if mode == other_mode and same_value(power, other_power):
            return replace(first, arguments=(ir.Const(mask | other_mask), mode, power))
        case ir.Wait(milliseconds=ir.Const(value=time)), ir.Wait(milliseconds=ir.Const(value=more)):
            # Beyond 16 bits, one wait would cost more than the two.
            if min(time, more) >= 0 and time + more <= ir.INT_MAX:
                return replace(first, milliseconds=ir.Const(time + more))
    return None
