import operator
import os
import signal

from edge.cli.parallel import ordered_map


def test_an_item_that_kills_its_worker_costs_only_itself():
    # Workers ignore the first of these signals, and die of the second.
    items = [signal.SIGKILL if index in (20, 21, 130) else signal.SIGCHLD for index in range(150)]
    outcomes = list(ordered_map(signal.raise_signal, items, 2, lambda item: "killed"))
    assert outcomes == ["killed" if item == signal.SIGKILL else None for item in items]


def test_a_few_items_are_shared_only_if_they_are_large():
    small, large = (
        set(ordered_map(operator.call, [os.getpid] * 3, 2, str, lambda _, size=size: size))
        for size in (1, 60)
    )
    assert small == {os.getpid()}
    assert os.getpid() not in large
