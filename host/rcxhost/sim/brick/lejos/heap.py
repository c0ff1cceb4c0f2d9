"""Objects and arrays. They lie in the brick's own address space, because the ROM is handed addresses."""

from rcxhost.sim.brick.devices.inputs import wrap16
from rcxhost.sim.brick.lejos.image import INTERFACE, Fixed, Image, Type, size_of
from rcxhost.sim.brick.vm.faults import damaged

LOAD_ADDRESSES = {210: 0xB576, 300: 0xB8F2}  # By version.
MEMORY_END = 0xEF32
HEADER = 4
LONGEST_ARRAY = 511


class Thrown(Exception):
    """A Java exception: one of the firmware's own, by its class, or an object that the program throws."""

    def __init__(self, kind: int, reference: int = 0) -> None:
        self.kind = kind
        self.reference = reference


class Heap:
    """Nothing is ever collected. Only a thread's stacks are freed, when they grow or it ends."""

    def __init__(self, image: Image, load_address: int) -> None:
        self._image = image
        self.memory = bytearray(1 << 16)
        self.memory[load_address : load_address + len(image.data)] = image.data[: MEMORY_END - load_address]
        start = load_address + len(image.data) + len(image.data) % 2 + HEADER
        self.size = max(MEMORY_END - start, 0)
        self._holes = [[start, self.size]]  # Each a start and a length. They are filled from the top.
        self._classes: dict[int, int] = {}
        self._lengths: dict[int, int] = {}

    @property
    def free(self) -> int:
        return sum(length for _, length in self._holes)

    def state(self) -> object:
        return self.memory[sum(self._holes[0]) : MEMORY_END], self.free

    def allocate(self, size: int) -> int:
        size += size % 2
        for hole in self._holes:
            if size <= hole[1]:
                hole[1] -= size
                address = sum(hole)
                self.memory[address : address + size] = bytes(size)
                return address
        raise Thrown(Fixed.OutOfMemoryError)

    def release(self, address: int, size: int) -> None:
        self._holes.append([address, size])

    def new_object(self, class_index: int) -> int:
        address = self.allocate(max(self._image.class_at(class_index).size, HEADER))
        self._classes[address] = class_index
        return address

    def new_array(self, kind: int, length: int) -> int:
        length = int(length)
        if not 0 <= length <= LONGEST_ARRAY:
            raise Thrown(Fixed.OutOfMemoryError)
        address = self.allocate(HEADER + length * size_of(kind))
        self._lengths[address] = length
        return address

    def new_arrays(self, kind: int, dimensions: int, *lengths: int) -> int:
        if dimensions <= 1:
            return self.new_array(kind, lengths[0])
        address = self.new_array(Type.REFERENCE, lengths[0])
        for index in range(lengths[0] if lengths[1:] else 0):
            self.write(address + HEADER + 4 * index, 4, self.new_arrays(kind, dimensions - 1, *lengths[1:]))
        return address

    def new_string(self, text: bytes) -> int:
        string, characters = self.new_object(Fixed.String), self.new_array(Type.CHAR, len(text))
        self.write(string + HEADER, 4, characters)
        start = characters + HEADER
        self.memory[start + 1 : start + 2 * len(text) : 2] = text
        return string

    def write(self, address: int, size: int, value: int) -> None:
        self.write_bytes(address, (int(value) % (1 << 8 * size)).to_bytes(size, "big"))

    def write_bytes(self, address: int, data: bytes) -> None:
        if not 0 <= address <= len(self.memory) - len(data):
            raise damaged("it writes past the end of memory")
        self.memory[address : address + len(data)] = data

    def length(self, array: int) -> int:
        if array not in self._lengths:
            raise (
                damaged("it takes for an array what is not one")
                if array
                else Thrown(Fixed.NullPointerException)
            )
        return self._lengths[array]

    def element(self, array: int, index: int, size: int) -> int:
        """Its address. The firmware cuts the index to 16 bits before it checks it."""
        length = self._lengths.get(array) or self.length(array)
        if not 0 <= index < length:
            index = wrap16(index)
            if not 0 <= index < length:
                raise Thrown(Fixed.ArrayIndexOutOfBoundsException)
        return array + HEADER + size * index

    def class_of(self, reference: int) -> int:
        if reference in self._lengths:
            return Fixed.Object
        if reference not in self._classes:
            raise (
                damaged("it takes for an object what is not one")
                if reference
                else Thrown(Fixed.NullPointerException)
            )
        return self._classes[reference]

    def is_instance(self, reference: int, class_index: int) -> int:
        """Any object passes for any interface."""
        if not reference:
            return 0
        is_interface = self._image.class_at(class_index).flags & INTERFACE
        return int(bool(is_interface) or class_index in self._image.lineage(self.class_of(reference)))
