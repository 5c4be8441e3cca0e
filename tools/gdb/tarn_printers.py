"""gdb's pretty-printers for tarn. Load them with `source tarn_printers.py`.

They read memory and call nothing in the program, so they work on a core file too.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import gdb
import gdb.printing

sys.path.append(str(Path(__file__).resolve().parent))  # gdb's `source` does not

from tarn_layout import (  # noqa: E402
    NULL_INDEX,
    STORAGES,
    Child,
    Ids,
    Links,
    Value,
    World,
    counted,
    index_and_generation,
    is_relation,
    storage_of,
    template_of,
)


def handle_text(index: int, generation: int | None) -> str:
    return "null" if index == NULL_INDEX else f"{index}v{generation}"


class EntityPrinter:
    def __init__(self, entity: Value) -> None:
        self._entity = entity

    def to_string(self) -> str:
        return handle_text(*index_and_generation(self._entity))


class SetPrinter:
    def __init__(self, sparse_set: Value) -> None:
        self._ids = Ids(sparse_set)

    def to_string(self) -> str:
        return f"tarn::SparseIntSet with {counted(self._ids.size, 'id')}"

    def children(self) -> Iterator[Child]:
        return ((f"[{row}]", id_) for row, id_ in enumerate(self._ids))

    def display_hint(self) -> str:
        return "array"


class StoragePrinter:
    def __init__(self, storage: Value) -> None:
        self._name = template_of(storage)
        self._rows = STORAGES[self._name](storage)

    def to_string(self) -> str:
        return f"{self._name} with {self._rows.summary()}"

    def children(self) -> Iterator[Child]:
        for row, index in enumerate(self._rows.ids):
            yield f"[{index}]{self._rows.note(row)}", self._rows.value(row)


class RelationPrinter:
    def __init__(self, column: Value) -> None:
        self._links = Links(column)

    def to_string(self) -> str:
        return counted(self._links.size, "link")

    def children(self) -> Iterator[Child]:
        for link, source in enumerate(self._links.sources()):
            yield f"[{source} -> {self._links.target(link)}]", self._links.value(link)


class LedgerPrinter:
    def __init__(self, ledger: Value) -> None:
        self._world = World(ledger)
        self._columns = self._world.columns()

    def to_string(self) -> str:
        return f"tarn::Ledger with {counted(self._world.size(), 'entity', 'entities')}"

    def children(self) -> Iterator[Child]:
        for name, column in self._columns:
            if is_relation(column):
                yield name, column
            else:
                storage = storage_of(column)
                yield name, column["indices_"].dereference() if storage is None else storage
        for name, value in self._world.resources():
            yield f"{name} (resource)", value


class EntityRefPrinter:
    def __init__(self, ref: Value) -> None:
        self._world = World(ref["ledger_"].dereference())
        self._columns = self._world.columns()
        self._index, self._generation = index_and_generation(ref["entity_"])
        self._alive = self._world.generation(self._index) == self._generation

    def to_string(self) -> str:
        is_stale = not self._alive and self._index != NULL_INDEX
        return handle_text(self._index, self._generation) + (" (dead)" if is_stale else "")

    def children(self) -> Iterator[Child]:
        for name, column in self._columns if self._alive else []:
            yield from (self._links if is_relation(column) else self._component)(name, column)

    def _links(self, name: str, column: Value) -> Iterator[Child]:
        links = Links(column)
        for link in links.starting_at(self._index):
            target = links.target(link)
            handle = handle_text(target, self._world.generation(target))
            yield f"{name} -> {handle}", links.value(link)

    def _component(self, name: str, column: Value) -> Iterator[Child]:
        row = Ids(column["indices_"].dereference()).row_of(self._index)
        if row is None:
            return
        if Ids(column["hidden_"]["rows_"]).row_of(self._index) is not None:
            name += " (disabled)"
        storage = storage_of(column)
        if storage is None or template_of(storage) not in STORAGES:
            yield name, "<not shown>"
        else:
            rows = STORAGES[template_of(storage)](storage)
            yield name + rows.note(row), rows.value(row)


class Unreadable:
    def __init__(self, reason: Exception) -> None:
        self._reason = reason

    def to_string(self) -> str:
        return f"<{self._reason}>"


PRINTERS: dict[str, Callable[[Value], object]] = {
    "tarn::Entity": EntityPrinter,
    "tarn::EntityRef": EntityRefPrinter,
    "tarn::SparseIntSet": SetPrinter,
    "tarn::Ledger": LedgerPrinter,
    "tarn::detail::TypedRelation": RelationPrinter,
    "tarn::detail::RelationColumn": RelationPrinter,
    **dict.fromkeys(STORAGES, StoragePrinter),
}


def referent(value: Value) -> Value:
    """What a reference or a pointer refers to; any other value itself."""
    indirect = (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF, gdb.TYPE_CODE_PTR)
    return value.referenced_value() if value.type.strip_typedefs().code in indirect else value


class Printers(gdb.printing.PrettyPrinter):
    def __call__(self, value: Value) -> object:
        printer = PRINTERS.get(template_of(value))
        try:
            return printer(value) if printer else None
        except (LookupError, gdb.MemoryError) as reason:  # a local may not be constructed yet
            return Unreadable(reason)


class EntityFunction(gdb.Function):
    """$tarn_entity(LEDGER, ENTITY): as LEDGER[ENTITY], but it calls nothing in the program.

    ENTITY is a tarn::Entity, or the index of a slot."""

    def invoke(self, ledger: Value, entity: Value) -> Value:
        ledger, entity = referent(ledger), referent(entity)
        if template_of(ledger) != "tarn::Ledger":
            raise gdb.GdbError(f"The first argument must be a tarn::Ledger, not {ledger.type}.")
        if template_of(entity) == "tarn::Entity":
            bits = int(entity["bits_"])
        else:
            is_index = entity.type.strip_typedefs().code == gdb.TYPE_CODE_INT and int(entity) >= 0
            generation = World(ledger).generation(int(entity)) if is_index else None
            if generation is None:
                raise gdb.GdbError(f"No entity has the index {entity}.")
            bits = generation << 32 | int(entity)
        ref = gdb.lookup_type("tarn::EntityRef")
        data = int(ledger.address).to_bytes(ref["entity_"].bitpos // 8, "little")
        return gdb.Value((data + bits.to_bytes(8, "little")).ljust(ref.sizeof, b"\0"), ref)


gdb.printing.register_pretty_printer(None, Printers("tarn"), replace=True)
EntityFunction("tarn_entity")
