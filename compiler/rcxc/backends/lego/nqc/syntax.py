"""The NQC text of expressions and simple statements."""

from rcxc.backends.lego.encoding import locate
from rcxc.backends.lego.instructions import Address, Input, Item, Probe, Reg, Routine
from rcxc.backends.lego.nqc.declarations import Declarations
from rcxc.backends.lego.nqc.expression_trees import Step, Tree
from rcxc.formats.opcodes import ALL_MOTORS, SERIAL_LINE, SERIAL_PACKET, Drive, Op, Source, Turn

OPERATORS = {Op.ADD: "+", Op.SUBTRACT: "-", Op.MULTIPLY: "*", Op.DIVIDE: "/", Op.AND: "&", Op.OR: "|"}
BINDING = {Op.ADD: 1, Op.SUBTRACT: 1, Op.MULTIPLY: 2, Op.DIVIDE: 2}  # & and | always get brackets.
INPUTS = {
    Source.VARIABLE: "@{0}",
    Source.TIMER: "Timer({0})",
    Source.RANDOM: "Random({0})",
    Source.SENSOR_VALUE: "SENSOR_{1}",
    Source.SENSOR_RAW: "SensorValueRaw(S{1})",
    Source.SENSOR_BOOLEAN: "SensorValueBool(S{1})",
    Source.WATCH: "Watch()",
    Source.MESSAGE: "Message()",
    Source.FAST_TIMER: "FastTimer({0})",
    Source.BATTERY: "BatteryLevel()",
}
CALLS = {
    Op.WAIT: "Wait({0})",
    Op.STOP_ALL: "StopAllTasks()",
    Op.CLEAR_EVENTS: "ClearAllEvents()",
    Op.CLEAR_TIMER: "ClearTimer({0})",
    Op.SEND_MESSAGE: "SendMessage({0})",
    Op.CLEAR_MESSAGE: "ClearMessage()",
    Op.SEND_SERIAL: "SendSerial({0}, {1})",
    Op.IR_RANGE: "SetTxPower({0})",
    Op.SOUND: "PlaySound({0})",
    Op.TONE: "PlayTone({0}, {1})",
    Op.VARIABLE_TONE: "PlayTone({0}, {1})",
    Op.SELECT_VIEW: "SelectDisplay({0})",
    Op.USER_VIEW: "SetUserDisplay({2}, {1})",
    Op.SET_WATCH: "SetWatch({0}, {1})",
    Op.POWER_DOWN_TIME: "SetSleepTime({0})",
    Op.CREATE_DATALOG: "CreateDatalog({0})",
    Op.LOG: "AddToDatalog({0})",
}
MOTOR_CALLS: dict[tuple[Op, int], str] = {
    (Op.MOTOR_MODE, Drive.ON): "On",
    (Op.MOTOR_MODE, Drive.BRAKE): "Off",
    (Op.MOTOR_MODE, Drive.FLOAT): "Float",
    (Op.MOTOR_DIRECTION, Turn.FORWARD): "Fwd",
    (Op.MOTOR_DIRECTION, Turn.REVERSE): "Rev",
    (Op.MOTOR_POWER, 0): "SetPower",
}
SETTERS = {
    Input(Source.RANDOM): "SetRandomSeed",
    Input(Source.SERIAL, SERIAL_PACKET): "SetSerialPacket",
    Input(Source.SERIAL, SERIAL_LINE): "SetSerialComm",
}
SENSOR_TYPES = ("NONE", "TOUCH", "TEMPERATURE", "LIGHT", "ROTATION")
SENSOR_MODES = ("RAW", "BOOL", "EDGE", "PULSE", "PERCENT", "CELSIUS", "FAHRENHEIT", "ROTATION")
SLOPES = 32


class Syntax:
    def __init__(self, routines: list[Routine], declarations: Declarations) -> None:
        self._routines = routines
        self._declarations = declarations

    def statement(self, step: Step) -> str:
        if step.result:
            return self._assignment(step.result, step.operands[0])
        instr, op = step.instr, step.instr.op
        assert op is not None
        if op in CALLS:
            return CALLS[op].format(*map(self.expression, step.operands))
        if instr.callee:
            return f"{self._declarations.routines[instr.callee]}()"
        first, *rest = (locate(arg).argument for arg in instr.args)
        match op:
            case Op.STORE:
                return self._store(*step.operands)
            case Op.START_TASK | Op.STOP_TASK:
                verb = "start" if op is Op.START_TASK else "stop"
                return f"{verb} {self._declarations.routines[self._routines[first]]}"
            case Op.SENSOR_TYPE:
                return f"SetSensorType(SENSOR_{first + 1}, SENSOR_TYPE_{SENSOR_TYPES[rest[0]]})"
            case Op.SENSOR_MODE:
                mode, slope = divmod(rest[0], SLOPES)
                name = f"SENSOR_MODE_{SENSOR_MODES[mode]}" + f" + {slope}" * bool(slope)
                return f"SetSensorMode(SENSOR_{first + 1}, {name})"
            case Op.CLEAR_SENSOR:
                return f"ClearSensor(SENSOR_{first + 1})"
        motors = " + ".join(f"OUT_{letter}" for bit, letter in enumerate("ABC") if first & 1 << bit)
        arguments = ", ".join([motors, *map(self.expression, step.operands[1:])])
        return f"{MOTOR_CALLS[op, first & ~ALL_MOTORS]}({arguments})"

    def expression(self, tree: Tree) -> str:
        if tree.op in OPERATORS:
            left, right = tree.parts
            binding = BINDING.get(tree.op, 3)
            return f"{self.inner(left, binding)} {OPERATORS[tree.op]} {self.inner(right, binding + 1)}"
        if tree.op:
            return f"{tree.op.name.lower()}({self.expression(tree.parts[0])})"
        match tree.leaf:
            case Reg() as reg:
                return self._declarations.texts[reg]
            case Input(source, argument):
                return INPUTS[source].format(argument, argument + 1)
            case Address(array, offset) as address:
                name = self._declarations.macro(array, address)
                return f"({name} + {offset})" if offset else name
            case Item() as item:
                return self._item(item, tree.parts)
            case Probe(pointer):
                return f"Indirect({pointer.slot})"
        return str(tree.leaf)

    def inner(self, tree: Tree, binding: int = 1) -> str:
        text = self.expression(tree)
        return f"({text})" if tree.op in OPERATORS and BINDING.get(tree.op, 0) < binding else text

    def _item(self, item: Item, pointer: tuple[Tree, ...]) -> str:
        array = item.array
        match pointer:
            case (Tree(op=Op.ADD, parts=(index, Tree(leaf=base))),) if base == Address(array):
                if self._declarations.is_declared(array) and type(index.leaf) is not int:
                    return f"{self._declarations.arrays[array]}[{self.expression(index)}]"
            case () if item.pointer.array and self._declarations.is_declared(item.pointer.array):
                return f"Indirect({item.pointer.slot})"
        slot = self.expression(pointer[0] if pointer else Tree(item.pointer))
        return f"{self._declarations.macro(array, item)}[{slot}]"

    def _assignment(self, reg: Reg, tree: Tree) -> str:
        name = self._declarations.texts[reg]
        if tree.op in OPERATORS and tree.parts[0].leaf is reg:
            return f"{name} {OPERATORS[tree.op]}= {self.expression(tree.parts[1])}"
        return f"{name} = {self.expression(tree)}"

    def _store(self, place: Tree, value: Tree) -> str:
        text = self.expression(value)
        if type(place.leaf) is not Input or place.leaf.source is Source.VARIABLE:
            return f"{self.expression(place)} = {text}"
        if place.leaf in SETTERS:
            return f"{SETTERS[place.leaf]}({text})"
        return f"SetSerialData({place.leaf.argument}, {text})"
