"""What simulated operators want. They see only signals, and the learner sees none of this."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ..grid import level_indices
from ..kernels import Array
from ..plant import Plant
from ..tasks.task import Task

Signals = dict[str, Array]
HAND = ("hand_x", "hand_y", "hand_z")


@dataclass(frozen=True)
class Goal:
    """A utility, as the mean over the horizon of a reward for each step.

    Attributes:
        noise: The operator's M_E, in the reward's unit.
        span: About how far a good behaviour's utility is above a poor one's.
        place: The wanted signals, where the goal is a place.
    """

    rewards: Callable[[Signals], Array]
    solved: Callable[[Signals], bool]
    noise: float
    span: float = 1.0
    place: dict[str, float] = field(default_factory=dict)


def columns(signals: Signals, names: tuple[str, ...]) -> Array:
    return np.column_stack([signals[name] for name in names])


def cell_goal(task: Task, rng: np.random.Generator) -> Goal:
    """A drawn cell: the reward halves with each step away from it."""
    plant, levels = task.plant, task.plant.levels or ()
    cell = np.array([rng.integers(len(axis)) for axis in levels])

    def rewards(signals: Signals) -> Array:
        return 0.5 ** np.abs(level_indices(levels, columns(signals, plant.states)) - cell).sum(axis=1)

    def solved(signals: Signals) -> bool:
        if (failure := getattr(task.spec.robot, "failure", None)) is None:
            return bool(rewards(signals)[-1] == 1)
        away = np.abs(level_indices(levels, plant.start[None]) - cell).sum()
        return bool(rewards(signals).mean() >= 0.9 * _grid_optimum(int(away), failure, task.horizon))

    place = {name: float(axis[i]) for name, axis, i in zip(plant.states, levels, cell, strict=True)}
    return Goal(rewards, solved, noise=0.25, place=place)


def _grid_optimum(away: int, failure: float, horizon: int) -> float:
    """The expected utility of walking straight to a goal `away` cells off."""
    chances, total = np.eye(away + 1)[away], 0.0
    for _ in range(horizon):
        moved = chances[1:] * (1 - failure)
        chances[1:] -= moved
        chances[:-1] += moved
        total += chances @ 0.5 ** np.arange(away + 1)
    return total / horizon


def reachable(plant: Plant, names: tuple[str, ...], rng: np.random.Generator, count: int = 200) -> Array:
    """(n, names): signals of states that the robot may take."""
    states = plant.spread(count, rng)
    signals = plant.signals_of(states[plant.allowed(states)])
    return signals[:, [plant.signals.index(name) for name in names]]


def point_goal(task: Task, rng: np.random.Generator) -> Goal:
    """A drawn point for the hand or, without one, the state. A task with phases gets one for each."""
    names = HAND if HAND[0] in task.plant.signals else task.plant.states
    places = reachable(task.plant, names, rng)
    size = float(np.linalg.norm(np.ptp(places, axis=0)))
    ends = sorted({group.steps[1] for group in task.features.groups})
    points = places[rng.integers(len(places), size=len(ends))]
    # A Nao's reach is about 0.6 m across. Larger arms are judged less finely.
    noise, tolerance = (0.05, 0.04) if size < 0.8 else (0.15, 0.12)

    def rewards(signals: Signals) -> Array:
        path = columns(signals, names)
        phase = np.searchsorted(ends[:-1], np.arange(len(path)), side="right")
        return -np.linalg.norm(path - points[phase], axis=1)

    def solved(signals: Signals) -> bool:
        misses = -rewards(signals)
        return len(misses) == task.horizon and bool((misses[np.array(ends) - 1] <= tolerance).all())

    return Goal(rewards, solved, noise, size / 3, dict(zip(names, points[-1].tolist(), strict=True)))


def lasting_goal(task: Task, rng: np.random.Generator) -> Goal:
    """The longest run; on the bicycle, also an upright one."""
    limit = task.plant.state_bounds[1, 0]

    def rewards(signals: Signals) -> Array:
        first = signals[task.plant.states[0]]
        return 1 - (first / limit) ** 2 if "steer" in signals else np.ones(len(first))

    return Goal(rewards, lambda signals: len(rewards(signals)) == task.horizon, noise=1.0)


def highest_hand(task: Task, rng: np.random.Generator) -> Goal:
    top = reachable(task.plant, ("hand_z",), rng).max()
    return Goal(lambda s: s["hand_z"], lambda s: bool(s["hand_z"][-1] > top - 0.01), noise=0.02, span=0.3)


def waving_hand(task: Task, rng: np.random.Generator) -> Goal:
    """A hand above the shoulder that keeps moving from side to side."""

    def parts(signals: Signals) -> tuple[Array, Array]:
        sideways = np.abs(np.diff(signals["hand_y"], prepend=signals["hand_y"][0])) / task.plant.dt
        return np.clip((signals["hand_z"] + 0.1) / 0.35, 0, 1), np.minimum(sideways / 0.12, 1)

    def solved(signals: Signals) -> bool:
        height, speed = (part[len(part) // 2 :].mean() for part in parts(signals))
        return bool(height > 0.85 and speed > 0.6)

    return Goal(lambda signals: np.mean(parts(signals), axis=0), solved, noise=0.1, span=0.5)


def deep_bow(task: Task, rng: np.random.Generator) -> Goal:
    """A torso that leans far forward, on a robot that stays on its feet."""

    def rewards(signals: Signals) -> Array:
        upright = np.maximum(np.abs(signals["torso_pitch"]), np.abs(signals["torso_roll"])) < 0.7
        return upright * (0.2 + 0.8 * np.clip(signals["torso_pitch"] / 0.5, 0, 1))

    return Goal(rewards, lambda s: len(rewards(s)) == task.horizon and bool(rewards(s)[-1] > 0.84), noise=0.1)


_BY_TASK = {"nao_raise_hand": highest_hand, "nao_wave": waving_hand, "nao_balance": deep_bow}


def drawn_goal(task: Task, rng: np.random.Generator) -> Goal:
    """The goal of the benchmarks, which suits any task of its kind."""
    if task.plant.levels:
        return cell_goal(task, rng)
    return (
        lasting_goal(task, rng)
        if getattr(task.spec.robot, "kind", "") in ("cartpole", "bicycle")
        else point_goal(task, rng)
    )


def usual_goal(task: Task, rng: np.random.Generator) -> Goal:
    """What `--operator simulated` wants: what a shipped task is named for, or else a drawn goal."""
    return _BY_TASK.get(task.name, drawn_goal)(task, rng)
