"""Users' solvers, sound and unsound."""

import ctypes
import multiprocessing
import os
import subprocess
import sys
import time
from pathlib import Path

from packsum.oracle.solvers import Solver


def first_fit(problem):
    print("chatter")
    selection = []
    for j in range(problem.size):
        if problem.allows([*selection, j]):
            selection.append(j)
    return selection


def anytime(problem):
    problem.report([])
    return first_fit(problem)


def everything(problem):
    return range(problem.size)


def boastful(problem):
    selection = first_fit(problem)
    return selection, problem.value(selection)


def raising(problem):
    sys.exit("out of ideas")


def crashing(problem):
    """Its forked child outlives it, and holds its pipes open."""
    child = multiprocessing.get_context("fork").Process(target=time.sleep, args=(600,))
    child.start()
    Path("forked.pid").write_text(str(child.pid))
    os._exit(3)


def endless(problem):
    """It holds the interpreter's lock, and its child has a session of its own."""
    child = subprocess.Popen(["sleep", "600"], start_new_session=True)
    Path("child.pid").write_text(str(child.pid))
    ctypes.PyDLL(None).sleep(600)


class Choosy(Solver):
    name = "choosy"

    def refusal(self, problem):
        return "too long for me"

    def solve(self, problem, deadline, settings):
        raise AssertionError
