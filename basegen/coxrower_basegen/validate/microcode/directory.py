"""Where the sequencer takes each number that a host can write to COMMAND."""

from coxrower_basegen.machine import isa
from coxrower_basegen.machine.isa import Instruction, Opcode
from coxrower_basegen.validate.microcode.steps import Decoder
from coxrower_basegen.validate.refusal import CodeWord, require

NUMBERS = range(1 << isa.OPERATION_BITS)

_LAST_ENTRY = isa.ENTRIES - 1


def _start(decoder: Decoder, number: int, pipeline: int) -> CodeWord | None:
    word = CodeWord(min(number, _LAST_ENTRY) * isa.ENTRY_WORDS, pipeline)
    first = decoder.instruction(word)
    if number >= _LAST_ENTRY and first.opcode is not Opcode.TRAP:
        # The hardware compares only the low bits of the count.
        is_plain = first == Instruction(Opcode.DISPATCH, a=first.a) and first.a in NUMBERS
        require(is_plain, "the last entry must trap or dispatch, and do nothing else", word)
        slot = decoder.instruction(CodeWord(word.address + 1, pipeline))
        require(slot == Instruction(), "the delay slot must be one idle cycle", word)
        if not isa.ENTRIES <= number < first.a:
            return None
        word = CodeWord(number * isa.ENTRY_WORDS, pipeline)
    return None if decoder.instruction(word).opcode is Opcode.TRAP else word


def entry_words(decoder: Decoder, number: int, pipelines: int) -> list[CodeWord]:
    """The operation's first word in each pipeline, or none if the job ends as unsupported."""
    starts = [_start(decoder, number, pipeline) for pipeline in range(pipelines)]
    found = [word for word in starts if word]
    require(len(found) in (0, pipelines), "only one of the pipelines traps")
    return found
