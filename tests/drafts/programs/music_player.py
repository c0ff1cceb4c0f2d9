"""A jukebox. One button skips to the next song, and a lamp flashes in time."""
from itertools import cycle

from rcx import Motor, Port, TouchSensor, display, speaker, wait

NOTE_NAMES = "C C# D D# E F F# G G# A A# B".split()

SONGS = {
    "Ode to Joy": (120, "E4 E4 F4 G4 G4 F4 E4 D4 C4 C4 D4 E4 E4:1.5 D4:0.5 D4:2"),
    "Twinkle": (100, "C4 C4 G4 G4 A4 A4 G4:2 F4 F4 E4 E4 D4 D4 C4:2"),
    "Fanfare": (160, "D4:0.5 F#4:0.5 A4:0.5 D5 R:0.5 A4:0.5 D5:3"),
}

skip = TouchSensor(Port.S1)
lamp = Motor(Port.B)


def frequency(note: str) -> int:
    name, octave = note[:-1], int(note[-1])
    midi = 12 * (octave + 1) + NOTE_NAMES.index(name)
    return round(440 * 2 ** ((midi - 69) / 12))


def parse(score: str):
    """Yield (frequency, beats) for each note; a rest has no frequency."""
    for token in score.split():
        note, _, beats = token.partition(":")
        yield (None if note == "R" else frequency(note)), float(beats or 1)


def play(score: str, bpm: int) -> None:
    beat_ms = 60_000 / bpm
    skip.reset_presses()
    for pitch, beats in parse(score):
        if skip.presses():
            break
        length = beats * beat_ms
        if pitch is None:
            wait(int(length))
            continue
        lamp.dc(100)
        speaker.beep(pitch, int(length * 0.9))
        lamp.stop()
        wait(int(length * 0.1))


for number, (title, (bpm, score)) in cycle(enumerate(SONGS.items(), start=1)):
    print(f"Now playing {number}/{len(SONGS)}: {title}")
    display.number(number)
    play(score, bpm)
    wait(1500)
