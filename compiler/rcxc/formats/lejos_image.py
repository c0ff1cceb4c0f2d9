"""The records of a leJOS `.bin` image, the brick's memory, and a check of images from anywhere."""

import struct
from collections.abc import Iterator

from rcxc.errors import UserError

MAGIC = 0xCAF6
# For the image and the heap together. This is leJOS 3.0; version 2.1 leaves 892 bytes more.
MEMORY_BYTES = 13888
STARTUP_HEAP_BYTES = 220  # The firmware's exceptions, its first thread and that thread's smallest stack.
MAX_IMAGE_BYTES = MEMORY_BYTES - STARTUP_HEAP_BYTES

# The firmware knows these classes by their place in the class table.
FIXED_CLASSES = tuple(
    f"java/lang/{name}"
    for name in (
        "Object", "Thread", "String", "Throwable", "Error", "OutOfMemoryError", "NoSuchMethodError",
        "StackOverflowError", "NullPointerException", "ClassCastException", "ArithmeticException",
        "ArrayIndexOutOfBoundsException", "IllegalArgumentException", "InterruptedException",
        "IllegalStateException", "IllegalMonitorStateException", "ThreadDeath",
    )
)  # fmt: skip
MAIN_SIGNATURE = 0

# Layouts for `struct`, without the byte order.
HEADER = "7H2B"  # Magic, constants, static fields, static state, its words, field count, entries, counts.
CLASS_RECORD = "3H4B"  # Instance words, methods, field types, field count, method count, parent, flags.
STATIC_RECORD = "H"  # Type << 12, plus the offset in the static state.
CONSTANT_RECORD = "H2B"  # Offset, type, length.
METHOD_RECORD = "3H5Bx"  # Signature, handlers, code, locals, operands, parameters, handler count, flags.
HANDLER_RECORD = "3HBx"  # Start, end, target, class.
NATIVE = 1  # In a method's flags.


def record_size(layout: str) -> int:
    return struct.calcsize(">" + layout)


def check_image(image: bytes, name: str = "the image") -> None:
    """Raise `UserError` unless a brick can load this. `name` is what the message calls the file.

    The format has no checksum, so damage inside the code itself cannot be seen.
    """
    rebuild = "build it again with: rcxpy build PROGRAM --target lejos"
    if not image:
        raise UserError(f"{name} is empty", rebuild)
    if image[:2] == MAGIC.to_bytes(2, "little"):
        raise UserError(
            f"{name} is a little-endian leJOS image, made for the PC emulator; a brick needs big-endian",
            f"link it with --writeorder BE, or {rebuild}",
        )
    if not MAGIC.to_bytes(2, "big").startswith(image[:2]):
        raise UserError(f"{name} is not a leJOS image: it does not start with the bytes ca f6", rebuild)
    if len(image) > MAX_IMAGE_BYTES:
        raise UserError(
            f"{name} is too large for the brick: it has {len(image)} bytes, and {MAX_IMAGE_BYTES} fit",
            "make the program smaller",
        )
    try:
        _check_tables(image)
    except _DamageError as damage:
        raise UserError(f"{name} is damaged or cut short: {damage}", rebuild) from None


class _DamageError(Exception):
    pass


def _check_tables(image: bytes) -> None:
    def require(offset: int, size: int, what: str) -> None:
        if offset + size > len(image):
            raise _DamageError(f"{what} would end at byte {offset + size}, but there are {len(image)}")

    def records(layout: str, offset: int, count: int, what: str) -> Iterator[tuple[int, ...]]:
        size = record_size(layout) * count
        require(offset, size, what)
        return struct.iter_unpack(">" + layout, image[offset : offset + size])

    [header] = records(HEADER, 0, 1, "its header")
    _, constants, statics, state, state_words, static_count, entries, entry_count, last_class = header
    require(entries, entry_count, "its list of programs")
    classes = list(records(CLASS_RECORD, record_size(HEADER), last_class + 1, "its class table"))
    if len(classes) < len(FIXED_CLASSES) or not entry_count:
        raise _DamageError("its header lacks the classes that the firmware needs")
    classes_end = record_size(HEADER) + len(classes) * record_size(CLASS_RECORD)
    if not classes_end <= state <= statics - 2 * state_words <= statics <= constants <= entries:
        raise _DamageError("its tables overlap")
    for (field,) in records(STATIC_RECORD, statics, static_count, "its static fields"):
        if field & 0xFFF >= 2 * state_words:
            raise _DamageError("a static field lies outside the static state")

    signatures: list[set[int]] = []
    constants_end = entries
    for _, table, _, _, method_count, parent, _ in classes:
        if parent > last_class:
            raise _DamageError(f"a class inherits from class {parent}, which is not there")
        methods = list(records(METHOD_RECORD, table, method_count, "a method table"))
        signatures.append({method[0] for method in methods})
        if methods:
            constants_end = min(constants_end, table)
        for _, handlers, code, _, _, _, handler_count, flags in methods:
            require(handlers, handler_count * record_size(HANDLER_RECORD), "a table of handlers")
            if code and not flags & NATIVE and not constants <= code < entries:
                raise _DamageError("a method's code lies outside the image")
    constant_count = max(0, constants_end - constants) // record_size(CONSTANT_RECORD)
    for offset, _, length in records(CONSTANT_RECORD, constants, constant_count, "its constants"):
        require(offset, length, "a constant")
    for entry in image[entries : entries + entry_count]:
        if entry > last_class or MAIN_SIGNATURE not in signatures[entry]:
            raise _DamageError("it has no main method to start")
