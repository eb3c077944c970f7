"""The console's speed, in a real browser."""

import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ..tasks.task import load_task
from ..teaching import Teaching
from ..training import Trainer
from .browser import DEADLINE, await_phase, chromium, lengthen, link_in, live
from .harness import Options, Result

#: Milliseconds by what was timed.
Timings = dict[str, list[float]]

CLICK, SERVICE, EMPTY = "click to acknowledgement", "answer by service call", "empty HTTP request"
WATCHED, ALONE = "paced replay, page open", "paced replay, no page"
SCRUB, REVIEW = "30,000 steps: scrub to drawn", "long history: choose an answer to drawn"
#: Milliseconds within which a response feels immediate.
IMMEDIATE = 100
READY = '#better[aria-disabled="false"]'

_CLICK = """() => new Promise((done) => {
  const began = performance.now();
  const reply = document.getElementById("reply");
  new MutationObserver(() => done(performance.now() - began)).observe(reply, {childList: true});
  document.getElementById("worse").click();
})"""
_EMPTY = """async () => {
  const began = performance.now();
  await fetch("api/ping");
  return performance.now() - began;
}"""
_DRAWN = """async ([selector, share]) => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  await frame();
  const all = document.querySelectorAll(selector), target = all[Math.floor(share * all.length)];
  const began = performance.now();
  if (target.max) {
    target.value = share * target.max;
    target.dispatchEvent(new Event("input"));
  } else target.click();
  do await frame(); while (document.querySelector("#player .timeline").inert);
  return performance.now() - began;
}"""


def study(options: Options) -> Result:
    count, seed = 3 if options.quick else 40, options.first_seed
    with TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        timings = _answers(browser, folder, seed, count)
        timings |= _replays(browser, folder, seed, 1 if options.quick else 4)
        timings |= _long_runs(browser, folder, seed, count)
        timings |= _long_history(browser, folder, seed, count, 20 if options.quick else 500)
    median = {name: float(np.median(values)) for name, values in timings.items()}
    high = {name: float(np.percentile(values, 95)) for name, values in timings.items()}
    rows = [
        {"measure": name, "n": len(values), "median ms": f"{median[name]:.1f}", "95% ms": f"{high[name]:.1f}"}
        for name, values in timings.items()
    ]
    click, delay = median[CLICK] / (median[SERVICE] + median[EMPTY]), median[WATCHED] / median[ALONE]
    targets = {
        f"a click takes at most twice a service call plus an empty request ({click:.2f} times)": click <= 2,
        f"an open page slows the robot by under 2% ({delay:.3f} times)": delay < 1.02,
        f"95% of scrubs over 30,000 steps are drawn within {IMMEDIATE} ms": high[SCRUB] <= IMMEDIATE,
        f"95% of choices in a long history are drawn within {IMMEDIATE} ms": high[REVIEW] <= IMMEDIATE,
    }
    return Result("The console in headless Chromium", rows, targets, timings)


def _open(browser: Any, url: str) -> Any:
    page = browser.new_page()
    page.set_default_timeout(1000 * DEADLINE)
    page.goto(url)
    page.wait_for_selector("#player .timeline:not([inert])")
    return page


def _answers(browser: Any, folder: Path, seed: int, count: int) -> Timings:
    """Clicks and service calls take turns in one launch, each after the same wait."""
    from pbf_ros.srv import Answer

    from .ros_client import fast_launch, on_private_domain

    timings: Timings = defaultdict(list)
    with (
        on_private_domain(),
        fast_launch("gridworld", seed, folder) as (launched, client),
        closing(_open(browser, client.until(lambda: link_in(launched.output)) or "")) as page,
    ):
        client.connect("answer", Answer)
        for turn in range(2 * count):
            query = client.next_query()
            page.wait_for_selector(f'#prompt:has-text("Query {query.id}:")')
            page.wait_for_selector(READY)
            timings[EMPTY].append(page.evaluate(_EMPTY))
            if turn % 2:
                timings[CLICK].append(page.evaluate(_CLICK))
            else:
                began = time.perf_counter()
                client.call("answer", Answer, query_id=query.id, verdict="worse")
                timings[SERVICE].append(1000 * (time.perf_counter() - began))
    return timings


def _replays(browser: Any, folder: Path, seed: int, count: int) -> Timings:
    """The hardest case: the simulator and the server share one Python process."""
    timings: Timings = defaultdict(list)
    task = load_task("nao_raise_hand").changed(horizon=3, exploration={"moves": 100})
    with Trainer(task, folder / "paced", seed) as trainer, live(trainer) as (teaching, address):
        await_phase(teaching, "asking")
        trainer.stage.paced = True
        for _ in range(count):
            timings[ALONE].append(_replay(teaching))
            with closing(_open(browser, address.url)):
                timings[WATCHED].append(_replay(teaching))
    return timings


def _replay(teaching: Teaching) -> float:
    teaching.command("replay")
    await_phase(teaching, "showing")
    began = time.perf_counter()
    await_phase(teaching, "asking")
    return 1000 * (time.perf_counter() - began)


def _long_runs(browser: Any, folder: Path, seed: int, count: int) -> Timings:
    with Trainer("bicycle", folder / "long", seed) as trainer:
        while len((query := trainer.ask()).best) < trainer.task.horizon:
            trainer.tell("better" if len(query.candidate) > len(query.best) else "worse")
        return _browse(browser, trainer, SCRUB, "#player input[type=range]", count)


def _long_history(browser: Any, folder: Path, seed: int, count: int, answers: int) -> Timings:
    with Trainer("gridworld", folder / "many", seed) as trainer:
        lengthen(trainer, answers)
        return _browse(browser, trainer, REVIEW, "#history button", count)


def _browse(browser: Any, trainer: Trainer, measure: str, selector: str, count: int) -> Timings:
    with live(trainer) as (teaching, address):
        await_phase(teaching, "asking")
        began = time.perf_counter()
        with closing(_open(browser, address.url)) as page:
            opening = 1000 * (time.perf_counter() - began)
            drawn = [page.evaluate(_DRAWN, [selector, index / count]) for index in range(count)]
    return {f"{measure.partition(':')[0]}: open a new tab": [opening], measure: drawn}
