"""What an operator can say about a candidate."""

from .errors import unknown

#: Each verdict, and what it is evidence of. "never" also bans the candidate, and "never_best" the best.
EVIDENCE = {
    "better": "better",
    "worse": "worse",
    "same": "same",
    "skip": None,
    "never": "worse",
    "never_best": "better",
}
BASIC = ("better", "worse", "same", "skip")
MARKS = ("good", "bad")
SIDES = ("best", "candidate")
#: Everything that an operator can ask for by name, with its key in the terminal.
KEYS = {
    "better": "b",
    "worse": "w",
    "same": "s",
    "skip": "k",
    "never": "n",
    "undo": "u",
    "replay": "r",
    "finish": "f",
    "start": "g",
    "stop": " ",
}
STARTED, STOPPED = "Started. The robot may move.", "Stopped. Nothing moves until start."


def choice(kind: str, word: object, choices: tuple[str, ...]) -> str:
    """`word` as one of `choices`, whatever its letter case."""
    name = word.strip().lower() if isinstance(word, str) else None
    if name not in choices:
        raise unknown(kind, word, choices)
    return str(name)
