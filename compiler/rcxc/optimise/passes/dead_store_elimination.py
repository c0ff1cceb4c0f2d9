"""Dead store elimination for globals that the top-level code sets twice before it starts any task."""

from rcxc.ir import nodes as ir
from rcxc.ir.faults import can_drop
from rcxc.ir.rewrite import same_or_new
from rcxc.optimise.manager import PassManager


def eliminate_dead_stores(manager: PassManager) -> None:
    sharing = manager.sharing
    body = sharing.main.body
    pending_stores: dict[ir.Storage, int] = {}
    dropped = set()
    for index, stmt in enumerate(body):
        access = sharing.through_calls((stmt,))
        if access.starts:
            break
        for storage in access.reads:
            pending_stores.pop(storage, None)
        if isinstance(stmt, ir.Assign) and stmt.var.is_global:
            if stmt.var in pending_stores:
                dropped.add(pending_stores.pop(stmt.var))
            if can_drop(stmt.value):
                pending_stores[stmt.var] = index
    sharing.main.body = same_or_new(body, [stmt for index, stmt in enumerate(body) if index not in dropped])
