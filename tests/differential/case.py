"""A test program: its modules, and the raw readings at which its sensors are held."""

import re
from dataclasses import dataclass

MAIN = "main"


@dataclass(frozen=True)
class Case:
    name: str
    modules: dict  # Source text by module name.
    sensors: tuple = (1023, 1023, 1023)

    @classmethod
    def parse(cls, name, text):
        header, *parts = re.split(r"(?m)^# module: (\w+)\n", text)
        sensors = re.search(r"# sensors: (.*)", header)[1]
        return cls(name, dict(zip(parts[::2], parts[1::2], strict=True)), tuple(map(int, sensors.split())))

    def __str__(self):
        modules = "".join(f"# module: {name}\n{text}" for name, text in self.modules.items())
        return f"# sensors: {' '.join(map(str, self.sensors))}\n{modules}"

    def write(self, folder):
        """Save the modules, and return the path of the main one."""
        folder.mkdir(parents=True)
        for name, text in self.modules.items():
            (folder / f"{name}.py").write_text(text, encoding="utf-8")
        return folder / f"{MAIN}.py"
