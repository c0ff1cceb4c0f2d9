"""What stops the processor."""


class ProcessorError(Exception):
    """`address` is that of the instruction. Memory raises these without it, and the processor adds it."""

    def __init__(self, reason: str, address: int | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.address = address

    def __str__(self) -> str:
        return self.reason if self.address is None else f"{self.reason}, at {self.address:#06x}"


class InvalidInstructionError(ProcessorError):
    pass
