"""Fits the network that blends the movement's estimators, to every shot in observers' recordings of duels."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...bot.surf.bins import BIN_WIDTH, BINS, SPAN, factor_of
from ...bot.surf.danger import CONTEXT, HIDDEN, Network
from ...bot.surf.estimators import CURVES
from ...bot.surf.lookout import Lookout, curves_in_use
from ...royale.errors import GunrackError
from ...royale.events import BulletFiredEvent, BulletHitBulletEvent, Event, ScannedBotEvent
from ...royale.geometry import relative_angle
from ...royale.messages import TickEventForBot
from ...royale.observer import TickEventForObserver
from ...royale.reader import Recording

BATCH = 128
STEPS = 5000
LABEL_BLUR_BINS = 1.2
"""A tank is several bins wide, so an aim foretold to within a bin or two is foretold."""
ABLATED_SHARE = 0.03
"""Of the examples lose their flattener, and as many their priors, so that the network can do without either."""


class Shots(NamedTuple):
    """What the target's lookout knew of each shot, and where it really went."""

    curves: np.ndarray  # in 255ths, by shot, bin and curve
    contexts: np.ndarray
    factors: np.ndarray


class _Witness:
    """One tank's lookout, fed what that tank saw, beside the truth about the other's bullets."""

    def __init__(self, recording: Recording, my_id: int, enemy_id: int) -> None:
        self.seen: list[tuple[np.ndarray, np.ndarray, float]] = []
        self._ids = my_id, enemy_id
        self._lookout = Lookout(recording.setup, my_id, enemy_id, None)
        self._lookout.on_passed = self._keep
        self._enemy: tuple[int, ScannedBotEvent] | None = None
        self._directions: dict[tuple[int, int], float] = {}

    def observe(self, tick: TickEventForObserver) -> None:
        my_id, enemy_id = self._ids
        states = {state.id: state for state in tick.bot_states}
        events: list[Event] = []
        enemy = None
        for event in tick.events:
            if type(event) is ScannedBotEvent:
                if event.scanned_by_bot_id == my_id:
                    events.append(enemy := event)
            elif type(event) is BulletHitBulletEvent and event.bullet.owner_id != my_id:
                events.append(event.model_copy(update={"bullet": event.hit_bullet, "hit_bullet": event.bullet}))
            elif type(event) is BulletFiredEvent and event.bullet.owner_id == enemy_id:
                self._directions[tick.round_number, tick.turn_number - 2] = event.bullet.direction
            else:
                events.append(event)
        if enemy:
            self._enemy = tick.round_number, enemy
        if self._enemy and self._enemy[0] == tick.round_number:
            view = TickEventForBot.model_construct(
                round_number=tick.round_number,
                turn_number=tick.turn_number,
                bot_state=states[my_id],
                bullet_states=[],
                events=events,
            )
            self._lookout.observe(view, self._enemy[1])

    def _keep(self, slot: int) -> None:
        lookout = self._lookout
        wave = lookout.waves[slot]
        if (direction := self._directions.pop((wave["round"], wave["turn"]), None)) is not None:
            factor = factor_of(wave, relative_angle(direction - wave["bearing"]))
            if abs(factor) < SPAN:
                curves = (lookout.curves[slot].T * 255 + 0.5).astype(np.uint8)
                self.seen.append((curves, lookout.contexts[slot].copy(), factor))


def shots_in(file: Path) -> Iterator[tuple[str, Shots]]:
    """For each tank of a duel that fired, its name and its shots. Tanks of ours are left out."""
    recording = Recording(file)
    if recording.header or len(recording.names) != 2:
        raise GunrackError(f"{file}: fitting needs an observer's recording (.battle.gz) of a duel")
    first, second = recording.names
    witnesses = {
        shooter: _Witness(recording, target, shooter)
        for shooter, target in ((first, second), (second, first))
        if not recording.names[shooter].startswith("gunrack")
    }
    for message in recording:
        if isinstance(message, TickEventForObserver):
            for witness in witnesses.values():
                witness.observe(message)
    for shooter, witness in witnesses.items():
        if witness.seen:
            yield recording.names[shooter], Shots(*map(np.array, zip(*witness.seen, strict=True)))


def log_chances(network: Network, contexts: Any, curves: Any) -> Any:
    """What `bot.surf.danger.blend` gives, as logarithms, for a batch and in jax."""
    from .network import forward, jax

    steering = forward([network.context_in, network.context_out], contexts)[:, None, :]
    gains, direct, bias = steering[..., :CURVES], steering[..., CURVES : 2 * CURVES], steering[..., 2 * CURVES :]
    first = jax.nn.relu(forward([network.blend_in], curves * (1 + gains)) + bias)
    logits = forward([network.blend_middle, network.blend_out], first)[..., 0] + (curves * direct).sum(-1)
    return jax.nn.log_softmax(logits)


def labels(factors: np.ndarray) -> np.ndarray:
    blurred = np.exp(-0.5 * ((np.arange(BINS) + 0.5 - (factors[:, None] + SPAN) / BIN_WIDTH) / LABEL_BLUR_BINS) ** 2)
    return np.asarray(blurred / blurred.sum(1, keepdims=True), np.float32)


def fit_network(guns: Sequence[Shots], steps: int = STEPS) -> Network:
    """Each gun counts by the square root of its shots, so that long games do not drown out the first shots."""
    from .network import minimise, new_layers

    rng = np.random.default_rng(0)
    shots = Shots(*map(np.concatenate, zip(*guns, strict=True)))
    weights = np.concatenate([np.full(len(gun.factors), len(gun.factors) ** -0.5) for gun in guns])
    draws = iter(rng.choice(len(weights), (steps, BATCH), p=weights / weights.sum()))
    ablations = np.array([curves_in_use(*parts) for parts in ((True, True), (False, True), (True, False))])
    odds = [1 - 2 * ABLATED_SHARE, ABLATED_SHARE, ABLATED_SHARE]

    def next_batch() -> tuple[np.ndarray, ...]:
        rows = next(draws)
        kept = ablations[rng.choice(3, BATCH, p=odds)]
        contexts = shots.contexts[rows]
        records = contexts[:, -2 * (CURVES + 1) :].reshape(BATCH, 2, CURVES + 1)
        records[..., :CURVES] *= kept[:, None, :]
        return contexts, shots.curves[rows], kept[:, None, :] / 255, labels(shots.factors[rows])

    def loss(network: Network, batch: Any) -> Any:
        contexts, curves, scale, wanted = batch
        return -(wanted * log_chances(network, contexts, curves * scale)).sum(-1).mean()

    start = Network(
        *new_layers(rng, (CONTEXT, HIDDEN, 2 * CURVES + HIDDEN)), *new_layers(rng, (CURVES, HIDDEN, HIDDEN, 1))
    )
    return minimise(loss, start, next_batch, steps, rate=6e-3, weight_decay=0.05)


def fit_danger(files: Sequence[Path], out: Path) -> None:
    guns = [shots for file in files for _, shots in shots_in(file)]
    if not guns:
        raise GunrackError("no tank but ours fires in these recordings")
    np.savez_compressed(out, **fit_network(guns)._asdict())
