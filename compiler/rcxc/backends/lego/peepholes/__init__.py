"""Local rewrites of instructions, which make the code shorter or quicker."""
