"""`rcxpy checkup`: tries a real brick part by part, and writes a report that can be sent to anyone."""

import platform
from collections.abc import Iterator
from importlib.metadata import version
from itertools import count
from pathlib import Path

import click

from rcx._errands import SHOWN, TIME, Errand
from rcxc.errors import UserError
from rcxhost.cli.attended import Builder, answer_to, builder_at
from rcxhost.cli.link_options import port_option, trace_option
from rcxhost.link.towers.ports import is_sim

LEAST_CHANGE = 30  # Of a raw reading.


@click.command("checkup")
@port_option
@trace_option
def command(port: str | None, trace: bool) -> None:
    """Try the tower, a download and each device, with prompts, and write a report."""
    # Only fixed words and numbers go in: no path, port, name or message, any of which could be private.
    report = [
        f"rcxpy {version('rcxpy')}, Python {platform.python_version()}, {platform.system()}",
        f"brick: {'virtual' if is_sim(port) else 'whatever answered on the port'}",
    ]
    step = "tower"
    try:
        with builder_at(port, trace) as builder:
            for line in _try_all(builder):
                if line.endswith(":"):
                    step = line[:-1]
                else:
                    report.append(f"{step}: {line}")
    except (UserError, KeyboardInterrupt) as error:
        report.append(f"{step}: FAILED ({type(error).__name__})")
        raise
    finally:
        click.echo(f"The report is in {_save(report)}. Read it, and please send it to us.")


def _try_all(builder: Builder) -> Iterator[str]:
    """Gives each step's name, with a colon, and then its result."""
    agent, clock = builder.agent, builder.tower.clock
    yield f"a {builder.tower.kind.value}"
    yield "firmware:"
    release = builder.present("the brick")
    yield f"{release}; the tower {'echoes' if builder.tower.has_echoed else 'does not echo'}"
    yield "download:"
    began = clock.now()
    artifact = builder.install_agent(release)
    yield f"{artifact.usage[0].used} bytes for {artifact.target}, in at most {clock.now() - began:.0f} s"
    yield "battery:"
    builder.start_agent()
    yield f"{agent.ask(Errand.BATTERY)} mV"
    for step, errand, prompt, question in (
        ("speaker", Errand.BEEP, "", "Did it beep?"),
        ("display", Errand.SHOW, "", f"Does it show {SHOWN}?"),
        *(
            (
                f"motor {name}",
                Errand[f"RUN_{name}"],
                f"Put a motor or a lamp on {name}",
                "Did it run, and stop?",
            )
            for name in "ABC"
        ),
    ):
        yield f"{step}:"
        if prompt and _skips(prompt):
            yield "skipped"
            continue
        agent.ask(errand)
        clock.sleep(TIME / 1000)
        yield "works" if answer_to(f"{question} [y/n]").startswith("y") else "DOES NOT WORK"
    for number in (1, 2, 3):
        yield f"sensor {number}:"
        yield _try_sensor(builder, Errand[f"READ_{number}"], number)
    yield "infrared:"
    agent.ask(Errand.END)
    yield f"{agent.answered} of {agent.asked} messages were answered"


def _try_sensor(builder: Builder, errand: Errand, number: int) -> str:
    if _skips(f"Put a touch or a light sensor on {number}"):
        return "skipped"
    before = builder.agent.ask(errand)
    answer_to("Hold the button down, or the light sensor against something black. Then press Enter.")
    after = builder.agent.ask(errand)
    return (
        f"{'works' if abs(after - before) >= LEAST_CHANGE else 'DOES NOT CHANGE'}, from {before} to {after}"
    )


def _skips(request: str) -> bool:
    return answer_to(f"{request}, and press Enter; or type s to skip it.").startswith("s")


def _save(report: list[str]) -> Path:
    names = (Path(f"rcx-checkup{f'-{number}' * (number > 1)}.txt") for number in count(1))
    path = next(name for name in names if not name.exists())
    try:
        path.write_text("\n".join([*report, ""]), encoding="utf-8")
    except OSError as error:
        click.echo("\n".join(report))
        raise UserError(f"cannot write {path}: {error.strerror}", "copy the report from above") from None
    return path
