"""The stages of the game, as a state machine of the kind that robots use."""

from collections.abc import Callable, Sequence
from enum import IntEnum, StrEnum, auto

from rcx.codes import Phase
from rcx.statemachine import STAY, MachineBuilder, State
from rcxhost.live.protocol.proxy import Proxy

GET_READY_SECONDS = 3.0
FORCED_READY_SECONDS = 0.5  # Even a forced start tells the robots to reset.


class Stage(StrEnum):
    WAITING = "waiting"
    GET_READY = "get_ready"
    PLAY = "play"
    PAUSED = "paused"
    GAME_OVER = "game_over"  # The last reports are being collected.
    FINAL = "final"

    @property
    def phase(self) -> Phase:
        return {Stage.GET_READY: Phase.RESET, Stage.PLAY: Phase.PLAY}.get(self, Phase.HOLD)

    @property
    def is_between_matches(self) -> bool:
        return self in (Stage.WAITING, Stage.FINAL)

    @property
    def counts_hits(self) -> bool:
        return self in (Stage.PLAY, Stage.PAUSED, Stage.GAME_OVER)


class Cue(IntEnum):
    START = auto()
    FORCE_START = auto()
    PAUSE = auto()
    RESUME = auto()
    END = auto()
    FORCE_END = auto()
    SYNCHRONISED = auto()


_TRANSITIONS = {
    Stage.WAITING: {Cue.START: Stage.GET_READY, Cue.FORCE_START: Stage.GET_READY},
    Stage.GET_READY: {Cue.SYNCHRONISED: Stage.PLAY, Cue.END: Stage.WAITING, Cue.FORCE_END: Stage.WAITING},
    Stage.PLAY: {Cue.PAUSE: Stage.PAUSED, Cue.END: Stage.GAME_OVER, Cue.FORCE_END: Stage.FINAL},
    Stage.PAUSED: {
        Cue.RESUME: Stage.PLAY,
        Cue.START: Stage.PLAY,
        Cue.END: Stage.GAME_OVER,
        Cue.FORCE_END: Stage.FINAL,
    },
    Stage.GAME_OVER: {Cue.SYNCHRONISED: Stage.FINAL, Cue.FORCE_END: Stage.FINAL},
    Stage.FINAL: {Cue.START: Stage.GET_READY, Cue.FORCE_START: Stage.GET_READY},
}


class Flow:
    """`on_entry` is called with the stage that was left, once the next one has begun."""

    def __init__(self, proxies: Sequence[Proxy], on_entry: Callable[[Stage], None]) -> None:
        self.proxies = proxies
        self.on_entry = on_entry
        self.stage = Stage.WAITING
        self.now = self.entered_at = 0.0
        self.cue: int = STAY
        self.is_forced = False
        self.settling = 0.0  # Seconds after the last robot has stopped in which hits may still be counted.
        self.missing: list[Proxy] = []  # Who has yet to answer; at the end, whose count is not sure.

        kinds = {Stage.GET_READY: _GetReady, Stage.GAME_OVER: _GameOver}
        states = {stage: kinds.get(stage, _InStage)(self, stage) for stage in Stage}
        builder = MachineBuilder()
        for state in states.values():
            builder.add_state(state)
        for stage, ways in _TRANSITIONS.items():
            for cue, destination in ways.items():
                builder.add_transition(states[stage], cue, states[destination])
        self._machine = builder.set_first(states[Stage.WAITING]).build()
        self._machine.start()

    def step(self, now: float, cue: int = STAY) -> None:
        """A cue that means nothing in this stage does nothing."""
        self.now, self.cue = now, cue
        if cue == Cue.FORCE_START or (cue == Cue.START and self.stage.is_between_matches):
            self.is_forced = cue == Cue.FORCE_START
        self._machine.step()

    def wait_afresh(self, now: float) -> None:
        """The robots have been restarted, so what they had confirmed no longer holds."""
        if self.stage is Stage.GET_READY:
            self.entered_at = now

    @property
    def countdown(self) -> float:
        """Seconds until play, if the robots are ready by then."""
        least = FORCED_READY_SECONDS if self.is_forced else GET_READY_SECONDS
        return max(0.0, self.entered_at + least - self.now)


class _InStage(State):
    def __init__(self, flow: Flow, stage: Stage) -> None:
        self.flow = flow
        self.stage = stage

    def setup(self) -> None:
        flow, before = self.flow, self.flow.stage
        flow.stage, flow.entered_at = self.stage, flow.now
        if self.stage is not Stage.FINAL:
            flow.missing = list(flow.proxies) if isinstance(self, _Synchronising) else []
        elif before is not Stage.GAME_OVER:
            flow.missing = list(flow.proxies)
        if before is not self.stage:
            flow.on_entry(before)

    def condition(self) -> int:
        return self.flow.cue


class _Synchronising(_InStage):
    """Waits until every robot has reported since the stage began, and in its phase."""

    def loop(self) -> None:
        self.flow.missing = [proxy for proxy in self.flow.proxies if not self._has_answered(proxy)]

    def condition(self) -> int:
        return Cue.SYNCHRONISED if self.flow.cue == STAY and self.is_done() else self.flow.cue

    def is_done(self) -> bool:
        return not self.flow.missing

    def _has_answered(self, proxy: Proxy) -> bool:
        report = proxy.report
        return (
            report is not None and proxy.heard_at > self.flow.entered_at and report.phase is self.stage.phase
        )


class _GetReady(_Synchronising):
    def is_done(self) -> bool:
        return self.flow.countdown == 0 and (self.flow.is_forced or not self.flow.missing)


class _GameOver(_Synchronising):
    """A robot that has yet to hear of the end may hit one that has reported. Then all must report again."""

    def setup(self) -> None:
        super().setup()
        self._has_settled = not self.flow.settling

    def loop(self) -> None:
        super().loop()
        if not self.flow.missing and not self._has_settled:
            self._has_settled, self.flow.entered_at = True, self.flow.now + self.flow.settling
            super().loop()
