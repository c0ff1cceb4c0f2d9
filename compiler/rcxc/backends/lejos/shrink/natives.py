"""Calls of the firmware's native methods, each of which costs the image a record."""

from collections import Counter
from itertools import pairwise

from rcxc.backends.lejos.linker.firmware import ROM_CALL
from rcxc.backends.lejos.linker.instructions import Instruction, JavaClass, Member, Method, Op
from rcxc.backends.lejos.shrink.flow_graph import Routine
from rcxc.backends.lejos.shrink.peepholes import SIMPLE_PUSHES
from rcxc.formats.lejos_image import METHOD_RECORD, record_size


def shorten_rom_calls(routines: list[Routine]) -> None:
    """The firmware cuts a ROM call's arguments to 16 bits, and the ROM ignores any that it does not need."""
    blocks = [block for routine in routines for block in routine.blocks()]
    forms = _cheapest_forms(Counter(i.arg for block in blocks for i in block.code if _is_rom_call(i)))
    for block in blocks:
        code: list[Instruction] = []
        for instruction in block.code:
            if _is_rom_call(instruction):
                given, form = instruction.arg.parameter_words, forms[instruction.arg]
                _drop_casts(code, given)
                code += [instruction.becomes(Op.PUSH, 0)] * (form.parameter_words - given)
                instruction = instruction.becomes(instruction.op, form)
            code.append(instruction)
        block.code = code


def adopt_natives(owner: JavaClass, caller: Method) -> None:
    """Any class may declare a native method, and each further class would cost a record."""
    for index, instruction in enumerate(caller.code):
        if instruction.op == Op.INVOKESTATIC:
            member = instruction.arg._replace(owner=owner.name)
            owner.methods[member.signature] = Method(member, is_native=True)
            caller.code[index] = instruction.becomes(instruction.op, member)


def _is_rom_call(instruction: Instruction) -> bool:
    return instruction.op == Op.INVOKESTATIC and instruction.arg.name == ROM_CALL


def _cheapest_forms(uses: Counter[Member]) -> dict[Member, Member]:
    """Pad calls with zeros to use the next longer overload, where the zeros cost less than a record."""
    forms = {member: member for member in uses}
    for short, longer in pairwise(sorted(uses, key=lambda member: member.parameter_words)):
        moved = [member for member, form in forms.items() if form == short]
        zeros = sum(uses[member] for member in moved) * (longer.parameter_words - short.parameter_words)
        if zeros < record_size(METHOD_RECORD):
            forms.update(dict.fromkeys(moved, longer))
    return forms


def _drop_casts(code: list[Instruction], arguments: int) -> None:
    """Drop casts to short from the last arguments, going back for as long as each is a single push."""
    for index in reversed(range(len(code))):
        if code[index].op == Op.I2S:
            del code[index]
        elif code[index].op in SIMPLE_PUSHES and arguments > 1:
            arguments -= 1
        else:
            return
