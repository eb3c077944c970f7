"""Random trees, held against Python's own reading of them and against the paper's per-leaf sum."""

import json
import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pbf_ros import InputError, Plant, ProLoNet
from pbf_ros.policies import rules
from pbf_ros.policies.rules import And, Comparison, Do, If, Not, Or
from pbf_ros.policies.tree import TreePolicy

INPUTS, ACTIONS = ["row", "column"], ["stay", "up", "down"]
GRID = np.array([(row, column) for row in range(5) for column in range(5)], dtype=float)
PLANT = Plant({"row": (0, 4), "column": (0, 4)}, ACTIONS, [2, 2], 1.0, levels=[range(5)] * 2)

# Whole numbers put many states exactly on a threshold.
comparisons = st.builds(
    Comparison,
    st.dictionaries(st.sampled_from(INPUTS), st.sampled_from([1.0, -1.0, 2.0, -0.5]), min_size=1),
    st.sampled_from(["<", "<=", ">", ">="]),
    st.integers(-2, 5).map(float),
)


def joined(parts):
    several = st.lists(parts, min_size=2, max_size=3).map(tuple)
    return st.builds(Not, parts) | st.builds(And, several) | st.builds(Or, several)


conditions = st.recursive(comparisons, joined, max_leaves=4)
trees = st.recursive(
    st.sampled_from(ACTIONS).map(Do), lambda below: st.builds(If, conditions, below, below), max_leaves=5
)
quick = settings(max_examples=80)


def said(tree):
    return [ACTIONS.index(rules.decide(tree, dict(zip(INPUTS, x, strict=True))).action) for x in GRID]


def truth(condition, x):
    """The chance that a condition is true, if each comparison is true independently."""
    if isinstance(condition, Comparison):
        z = sum(w * x[INPUTS.index(name)] for name, w in condition.weights.items()) - condition.threshold
        return 1 / (1 + math.exp(-0.7 * (z if ">" in condition.op else -z)))
    if isinstance(condition, Not):
        return 1 - truth(condition.part, x)
    parts = np.array([truth(part, x) for part in condition.parts])
    return parts.prod() if isinstance(condition, And) else 1 - (1 - parts).prod()


def mix(tree, x):
    if isinstance(tree, Do):
        return np.eye(3)[ACTIONS.index(tree.action)]
    yes = truth(tree.condition, x)
    return yes * mix(tree.then, x) + (1 - yes) * mix(tree.otherwise, x)


@quick
@given(trees)
def test_text_and_json_round_trip(tree):
    assert rules.parse(rules.to_text(tree), INPUTS, ACTIONS) == tree
    assert rules.from_dict(json.loads(json.dumps(rules.to_dict(tree)))) == tree


@quick
@given(trees)
def test_the_forward_pass_is_the_path_weighted_sum(tree):
    net = ProLoNet.from_rules(rules.to_text(tree), INPUTS, ACTIONS, sharpness=0.7)
    expected = np.array([mix(tree, x) for x in GRID])
    assert net.leaf_mix(GRID) == pytest.approx(expected, abs=1e-12)
    assert net.leaf_mix(GRID[7]) == pytest.approx(expected[7], abs=1e-12)


@quick
@given(trees, st.booleans())
def test_by_default_the_network_follows_the_rules_even_on_thresholds(tree, scaled):
    net = ProLoNet.from_rules(rules.to_text(tree), INPUTS, ACTIONS, states=GRID if scaled else None)
    assert net.act(GRID).tolist() == [net.act(x) for x in GRID] == said(tree)
    assert net.probabilities(GRID)[range(25), said(tree)].mean() >= 0.85
    assert said(rules.parse(net.as_rules())) == said(tree)


@quick
@given(trees, st.integers(0, 100))
def test_the_kernel_is_the_rules_and_stays_the_network_when_tuned(tree, seed):
    policy = TreePolicy.from_rules(rules.to_text(tree), PLANT)
    assert [policy.act(x)[0] for x in GRID] == said(tree)
    tuned = policy.tuned(policy.sample(1, np.random.default_rng(seed))[0])
    restored = TreePolicy.from_dict(json.loads(json.dumps(tuned.to_dict())), PLANT)
    actions = [tuned.act(x)[0] for x in GRID]
    assert actions == tuned.network().crisp().act(GRID).tolist() == [restored.act(x)[0] for x in GRID]
    assert actions == said(rules.parse(tuned.as_rules()))


KEYS = ["if", "then", "else", "do", "set", "not", "and", "or", "weights", "op", "threshold", ""]
values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["<", "up", ""]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=5,
)


@settings(max_examples=200)
@given(trees, values, st.randoms(use_true_random=False))
def test_damaged_json_is_read_or_refused(tree, value, rng):
    part = data = rules.to_dict(tree)
    while isinstance(part[key := rng.choice(list(part))], dict) and rng.random() < 0.8:
        part = part[key]
    assume(part[key] != value)
    part[key] = value
    try:
        read = rules.from_dict(data, "sent")
    except InputError as error:
        assert str(error).startswith("sent, at ")
    else:
        assert rules.from_dict(rules.to_dict(read)) == read
