"""An assembler and linker for the H8/300, in GNU syntax. The emulator shares none of its tables."""
