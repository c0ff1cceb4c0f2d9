"""The world and the body that a program gets when it names none."""

from dataclasses import replace

from rcxhost.sim.world.floor import Floor, Mark
from rcxhost.sim.world.plan import S1, S2, S3, Chassis, EyeMount, Plan
from rcxhost.sim.world.shapes import Disc

_EYES = (EyeMount("left eye", S1, 0.07, 0.04), EyeMount("right eye", S3, 0.07, -0.04))
BUG = Chassis("bug", radius=0.085, track=0.14, top_speed=0.25, mass=0.8, eyes=_EYES, bumper=S2)

_FOOD = tuple(Mark("food", Disc(x, y, 0.09), 713, "#e08a2e") for x, y in ((0.62, 1.05), (1.38, 0.55)))
FIELD = Plan(Floor(width=2.0, height=1.6, border=0.2, marks=_FOOD))

# The sensor sees only how dark a patch is, so these are a pale red, a middling green and a deep blue.
KODU_PATCHES = (
    Mark("apple", Disc(0.62, 1.05, 0.16), 705, "#f0645a"),
    Mark("tree", Disc(1.42, 0.98, 0.16), 723, "#3fa34d"),
    Mark("rock", Disc(1.25, 0.48, 0.13), 741, "#3d5a98"),
)
KODU_FIELD = Plan(replace(FIELD.floor, marks=KODU_PATCHES))
