"""What the leJOS firmware has built in: some classes, and the numbers of its native methods."""

from rcxc.backends.lejos.linker.instructions import JavaClass, Member
from rcxc.formats.lejos_image import FIXED_CLASSES, MAIN_SIGNATURE

OBJECT, THREAD, STRING, THROWABLE, ERROR = FIXED_CLASSES[:5]
MAIN = "main([Ljava/lang/String;)V"
INITIALISER = "<clinit>()V"
CHARACTERS = Member(STRING, "characters", "[C")
ROM_CALL = "call"  # Takes an address and up to four arguments.
THREAD_FIELDS = 5 * "I" + 7 * "B"

# A native method is found by its signature's number alone, whatever class declares it.
NATIVE_SIGNATURES = {
    "yield()V": 9,
    "sleep(J)V": 10,
    "currentTimeMillis()J": 21,
    "exit(I)V": 22,
    "freeMemory()J": 23,
    "totalMemory()J": 24,
    **{f"{ROM_CALL}({'S' * count})V": 25 + count for count in range(1, 6)},
    "readByte(I)B": 31,
    "writeByte(IB)V": 32,
    "setBit(III)V": 33,
    "getDataAddress(Ljava/lang/Object;)I": 34,
    "resetSerial()V": 35,
    "readSensorValue(II)I": 36,
    "setSensorValue(III)V": 37,
}
FIXED_SIGNATURES = {MAIN: MAIN_SIGNATURE, "run()V": 1, "<init>()V": 2, INITIALISER: 3, **NATIVE_SIGNATURES}
FIRST_FREE_SIGNATURE = 50


def fixed_classes() -> dict[str, JavaClass]:
    """The firmware needs their records, in this order, but none of their methods."""
    classes = {name: JavaClass(name, _parent(name)) for name in FIXED_CLASSES}
    classes[THREAD].instance_fields = [Member(THREAD, str(n), kind) for n, kind in enumerate(THREAD_FIELDS)]
    classes[STRING].instance_fields = [CHARACTERS]
    return classes


def _parent(name: str) -> str | None:
    if name == OBJECT:
        return None
    if name in (THREAD, STRING, THROWABLE):
        return OBJECT
    return THROWABLE if name == ERROR or name.endswith("Exception") else ERROR
