"""Reads tarn's data structures from memory, for tarn_printers.py. It follows private members."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator
from typing import Any

import gdb

Value = Any  # a gdb.Value
Child = tuple[str, Value]

ROWS_PER_PAGE = 4096  # set_page
SLOTS_PER_PAGE = 1024  # slot_page
NULL_INDEX = 0xFFFF_FFFF
NO_DEBUG_INFORMATION = (
    "tarn has no debug information: build it with -g, or your program with"
    " -femit-class-debug-always (g++) or -fstandalone-debug (clang)"
)


def template_of(value: Value) -> str:
    """The name of a value's class, without its template arguments."""
    return str(value.type.strip_typedefs().tag or "").partition("<")[0]


def argument_of(value: Value) -> Value:
    return value.type.strip_typedefs().template_argument(0)


def object_at(address: Value, type_: Value) -> Value:
    """Unlike dereference(), this does not make gdb warn of a class that it cannot find."""
    return address.reinterpret_cast(gdb.lookup_type("char").pointer()).dereference().cast(type_)


def read_as(value: Value, type_: Value) -> Value:
    """What lies at the start of a value."""
    return value.address.reinterpret_cast(type_.pointer()).dereference()


def owned_by(unique_ptr: Value) -> Value:
    type_ = argument_of(unique_ptr).strip_typedefs()
    if not type_.fields():
        raise LookupError(NO_DEBUG_INFORMATION)
    return object_at(read_as(unique_ptr, type_.pointer()), type_)


def text_of(string: Value) -> str:
    return str(read_as(string, gdb.lookup_type("char").pointer()).string(errors="replace"))


def items_of(container: Value) -> Value:
    """A pointer to the first element of a FlatArray or a std::vector."""
    if template_of(container) == "std::vector":
        return container["_M_impl"]["_M_start"]
    return container["data_"].cast(argument_of(container).pointer())


def objects_in(vector: Value) -> Iterator[Value]:
    """What the std::unique_ptrs in a vector point to."""
    first = items_of(vector)
    for at in range(int(vector["_M_impl"]["_M_finish"] - first)):
        yield owned_by(first[at])


def most_derived(value: Value) -> Value:
    return value.address.cast(value.address.dynamic_type).dereference()


def numbers_at(address: int, count: int, width: int) -> array[int]:
    data = gdb.selected_inferior().read_memory(address, count * width)
    return array({1: "B", 2: "H", 4: "I"}[width], bytes(data))


def element(values: Value, row: int) -> Value:
    """A row of a ValueArray. That of a tag has no array, and nothing to show."""
    has_array = any(field.name == "values_" for field in values.type.strip_typedefs().fields())
    return items_of(values["values_"])[row] if has_array else "{}"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


class Ids:
    """The ids of a SparseIntSet. It needs only the half that maps rows to ids."""

    def __init__(self, sparse_set: Value) -> None:
        self.pages = sparse_set["ids_"]["pages_"]
        self.size = int(sparse_set["ids_"]["size_"])

    def by_page(self) -> Iterator[range | array[int]]:
        for number, first_row in enumerate(range(0, self.size, ROWS_PER_PAGE)):
            page = items_of(self.pages)[number]
            count = min(ROWS_PER_PAGE, self.size - first_row)
            if int(page["capacity"]) == 0:
                yield range(int(page["bias"]), int(page["bias"]) + count)
            else:
                yield numbers_at(int(page["words"]), count, 4)

    def __iter__(self) -> Iterator[int]:
        return (id_ for page in self.by_page() for id_ in page)

    def row_of(self, id_: int) -> int | None:
        for number, page in enumerate(self.by_page()):
            if id_ in page:
                return number * ROWS_PER_PAGE + page.index(id_)
        return None


class Rows:
    """A Component. The other storages derive from this."""

    def __init__(self, storage: Value) -> None:
        self.storage = storage
        self.ids = Ids(storage["indices_"])

    def value(self, row: int) -> Value:
        return element(self.storage["values_"], row)

    def note(self, _row: int) -> str:
        return ""

    def summary(self) -> str:
        return counted(self.ids.size, "row")


class StableRows(Rows):
    def value(self, row: int) -> Value:
        return items_of(self.storage["values_"])[row].dereference()


class PooledRows(Rows):
    def __init__(self, storage: Value) -> None:
        super().__init__(storage["store_"]["table"])
        self.values = storage["store_"]["values"]

    def pool(self, row: int) -> int:
        pool_of = self.storage["pool_of_"]
        width = 1 << int(pool_of["shift_"])
        return numbers_at(int(pool_of["bytes_"]["data_"]) + row * width, 1, width)[0]

    def value(self, row: int) -> Value:
        optional = items_of(self.values)[self.pool(row)]
        return read_as(optional, argument_of(optional))

    def note(self, row: int) -> str:
        return f" (pool {self.pool(row)})"

    def summary(self) -> str:
        return f"{super().summary()} in {counted(int(self.storage['count_']), 'pool')}"


STORAGES: dict[str, Callable[[Value], Rows]] = {
    "tarn::Component": Rows,
    "tarn::StableComponent": StableRows,
    "tarn::PooledComponent": PooledRows,
    "tarn::IndexedComponent": lambda storage: Rows(storage["values_"]),
}


class Links:
    """The links of a relation's column. Each is a number, and its ends are entity indices."""

    def __init__(self, column: Value) -> None:
        self.column = column
        self.table = column["links_"]
        self.size = int(self.table["incoming_"]["nodes_"]["size_"])
        self.exclusive = bool(self.table["exclusive_"])

    def node(self, end: str, link: int) -> Value:
        return items_of(self.table[end]["nodes_"])[link]

    def target(self, link: int) -> int:
        return int(self.node("incoming_", link)["owner"])

    def sources(self) -> Iterator[int]:
        if self.exclusive:
            return iter(Ids(self.table["sole_links_"]))
        return (int(self.node("outgoing_", link)["owner"]) for link in range(self.size))

    def starting_at(self, source: int) -> Iterator[int]:
        """In the order in which they were made."""
        outgoing = self.table["outgoing_"]
        sources = self.table["sole_links_"] if self.exclusive else outgoing["owners_"]
        row = Ids(sources).row_of(source)
        if row is None:
            return
        if self.exclusive:
            yield row
            return
        chain = items_of(outgoing["chains_"])[row]
        link = int(chain["first"])
        for _ in range(int(chain["size"])):
            yield link
            link = int(self.node("outgoing_", link)["next"])

    def value(self, link: int) -> Value:
        if template_of(self.column) != "tarn::detail::TypedRelation":
            return "<not shown>"
        return element(self.column["values"], link)


class World:
    def __init__(self, ledger: Value) -> None:
        self.parts = owned_by(ledger["world_"])
        self.entities = self.parts["entities"]

    def size(self) -> int:
        return int(self.entities["extent_"]) - int(self.entities["vacant_"])

    def generation(self, index: int) -> int | None:
        """That of the entity in a slot, if there is one."""
        if index >= int(self.entities["extent_"]):
            return None
        page = items_of(self.entities["pages_"])[index // SLOTS_PER_PAGE]
        if int(page["bias"]) == 0:
            word = int(page["words"][index % SLOTS_PER_PAGE])
            return word if word >= 0 else None
        free_bits = items_of(self.entities["free_"]["levels_"]["_M_elems"][0])
        is_free = int(free_bits[index // 64]) >> (index % 64) & 1
        return None if is_free else int(page["bias"]) - 1

    def columns(self) -> list[Child]:
        columns = objects_in(self.parts["types"]["columns_"])
        return [(text_of(column["recipe"]["name"]), downcast(column)) for column in columns]

    def resources(self) -> Iterator[Child]:
        for slot in objects_in(self.parts["resources"]["slots_"]):
            typed = most_derived(slot) if int(slot["key"]) != 0 else slot
            is_typed = template_of(typed) == "tarn::detail::ResourceOf"
            if is_typed and typed["held"]["_M_payload"]["_M_engaged"]:
                yield str(argument_of(typed)), read_as(typed["held"], argument_of(typed))


def is_relation(column: Value) -> bool:
    return str(column["kind_"]).endswith("relation")


def downcast(column: Value) -> Value:
    """The class of a run-time type's column is private to the library, so its base stands in."""
    typed = most_derived(column) if int(column["recipe"]["key"]) != 0 else column
    if template_of(typed) != "tarn::detail::Column":
        return typed
    base = "RelationColumn" if is_relation(column) else "ComponentColumn"
    return object_at(column.address, gdb.lookup_type(f"tarn::detail::{base}"))


def storage_of(column: Value) -> Value | None:
    """None for a run-time type."""
    return column["storage"] if template_of(column) == "tarn::detail::TypedColumn" else None


def index_and_generation(entity: Value) -> tuple[int, int]:
    generation, index = divmod(int(entity["bits_"]), 1 << 32)
    return index, generation
