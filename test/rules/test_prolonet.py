import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from pbf_ros import InputError, Plant, ProLoNet
from pbf_ros.policies.tree import TreePolicy

SLIDES = "if x > 0:\n    left\nelse:\n    right"
WALL = "if front <= 0.9: sharp\nelif left <= 0.494: right\nelif left <= 0.9: forward\nelse: left"
ARM = Plant({"pitch": (-2, 2), "roll": (-1, 0)}, {"pitch": (-2, 2), "roll": (-1, 0)}, [1.5, -0.35], 0.1)
ARM.servo = True


def wall(**options):
    return ProLoNet.from_rules(WALL, ["front", "left"], ["sharp", "right", "forward", "left"], **options)


def test_the_worked_example_of_the_paper():
    net = ProLoNet.from_rules(SLIDES, ["x", "v", "a", "w"], ["left", "right"], sharpness=1.0)
    assert net.leaf_mix([2, 1, 0, 3]) == pytest.approx([0.8808, 0.1192], abs=1e-4)
    assert net.probabilities([2, 1, 0, 3]) == pytest.approx([0.6817, 0.3183], abs=1e-4)
    assert net.probabilities([[2, 1, 0, 3]]) == pytest.approx(np.array([[0.6817, 0.3183]]), abs=1e-4)
    assert net.leaf_mix([0, 0, 0, 0]) == pytest.approx([0.5, 0.5])


def test_range_readings_in_metres_need_no_states():
    rng = np.random.default_rng(0)  # A robot that hugs the wall reads values close to the threshold.
    x = np.column_stack([rng.lognormal(0.1, 0.4, 5000), rng.normal(0.52, 0.06, 5000)]).round(3)
    said = np.select([x[:, 0] <= 0.9, x[:, 1] <= 0.494, x[:, 1] <= 0.9], [0, 1, 2], 3)
    assert (wall().act(x) == said).mean() >= 0.995
    assert wall().probabilities(x)[range(5000), said].mean() >= 0.9


@pytest.mark.parametrize(("op", "action"), [("<", 1), ("<=", 0), (">", 1), (">=", 0)])
@pytest.mark.parametrize("states", [None, np.arange(5)[:, None]])
def test_a_state_on_the_threshold_is_decided_with_confidence(op, action, states):
    net = ProLoNet.from_rules(f"if row {op} 2: a\nelse: b", ["row"], ["a", "b"], states=states)
    assert net.probabilities([2])[action] > 0.7
    assert states is not None or net.probabilities([2])[action] > 0.96


def test_scaling_does_not_depend_on_units():
    x = np.random.default_rng(0).normal(size=(500, 1))
    metres, microns = (ProLoNet.from_rules(SLIDES, ["x"], ["left", "right"], states=x * k) for k in (1, 1e6))
    assert metres.probabilities(x) == pytest.approx(microns.probabilities(x * 1e6))


def test_and_of_ors_does_not_expand():
    test = " and ".join(f"(x > {k} or v > {k})" for k in range(-500, 0))
    net = ProLoNet.from_rules(f"if {test}: a\nelse: b", ["x", "v"], ["a", "b"])
    assert (len(net.thresholds), len(net.leaves)) == (1000, 2)
    assert net.act([[0, -9], [-9, 0], [-9, -9]]).tolist() == [0, 0, 1]


def test_continuous_actions_rest_where_a_branch_is_silent():
    net = ProLoNet.from_rules("if x > 0: a = -0.3\nelse: b = 2", ["x"], ["a", "b"], rest=[7, 8])
    assert net.act([[1], [-1]]) == pytest.approx(np.array([[-0.3, 8], [7, 2]]))
    with pytest.raises(InputError, match="continuous"):
        net.probabilities([1])


def test_nothing_in_range_reads_as_infinity():
    assert wall().act([np.inf, 0.3]) == 1
    assert wall(states=[[np.inf, 0.3], [0.5, 0.7], [2, np.inf]]).act([[2, np.inf], [0.5, 1]]).tolist() == [
        3,
        0,
    ]


@pytest.mark.parametrize("x", [[1, np.nan], [[1, 1], [1, np.nan]], [1], 1.0, [[[1, 1]]], ["a", "b"]])
def test_bad_states_are_refused(x):
    with pytest.raises(InputError, match="left"):
        wall().probabilities(x)


@pytest.mark.parametrize("options", [{"sharpness": 0}, {"sharpness": np.nan}, {"states": np.empty((0, 2))}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        wall(**options)


def test_reading_back_drops_what_does_not_matter():
    states = np.random.default_rng(0).normal([0, 0, 100], 1, (500, 3))
    net = ProLoNet.from_rules(SLIDES, ["x", "v", "z"], ["left", "right"], states=states)
    net = replace(net, weights=np.array([[-2.0, -4.0, 0.004]]), thresholds=np.array([2.4]))
    assert net.as_rules() == "if v + 0.5 * x < -0.5:\n    left\nelse:\n    right\n"
    assert net.agreement(net.as_rules(), states) > 0.99
    assert net.agreement(SLIDES, states) == np.mean((states[:, 0] > 0) == (net.act(states) == 0))


def test_inference_needs_only_numpy():
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'numba', 'scipy', 'gymnasium', 'pydantic']));"
        f"import pbf_ros; print(pbf_ros.ProLoNet.from_rules({SLIDES!r}, ['x'], ['left', 'right']).act([-1]))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "1\n"


def test_an_arm_holds_the_joints_that_a_branch_leaves_out():
    policy = TreePolicy.from_rules("if pitch >= 1.5: pitch = -0.3\nelse: roll = -1", ARM)
    assert policy.act(ARM.start) == pytest.approx([-0.3, -0.35])
    assert policy.act([1.4, 0]) == pytest.approx([1.5, -1])


def test_a_tuned_arm_stays_in_bounds_and_reads_back():
    text = "if pitch > 0 and roll > -0.8: pitch = 0\nelif roll > -0.5: roll = -1\nelse: pitch = 1"
    rng, policy = np.random.default_rng(0), TreePolicy.from_rules(text, ARM)
    states = rng.uniform(*ARM.state_bounds, (100, 2))
    for parameters in 2 * policy.sample(5, rng):
        tuned = policy.tuned(parameters)
        actions, again = (
            np.array([tuned.act(x) for x in states]),
            TreePolicy.from_rules(tuned.as_rules(), ARM),
        )
        assert (actions == actions.clip(*ARM.action_bounds)).all()
        assert actions == pytest.approx(tuned.network().crisp().act(states))
        assert actions == pytest.approx(np.array([again.act(x) for x in states]), abs=1e-4)


@pytest.mark.parametrize(
    ("text", "cause"), [("pitch = -90", "-2 to 2. Angles are in radians"), ("pitch", "give a value")]
)
def test_rules_that_the_arm_cannot_follow(text, cause):
    with pytest.raises(InputError, match=f"^arm.rules.*{cause}"):
        TreePolicy.from_rules(text, ARM, "arm.rules")
