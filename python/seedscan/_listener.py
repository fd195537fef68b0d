"""What the command line would print on stderr."""

import inspect
import sys
import time
import warnings

_SECONDS_BETWEEN_UPDATES = 0.5


class SeedscanWarning(UserWarning):
    """A result may mislead. The text names the flag that cures it, which is the parameter of the same name."""


def warn(text: str) -> None:
    """Points at the caller's own line."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, SeedscanWarning, stacklevel=level)


class Listener:
    def __init__(self, verbose: bool) -> None:
        self.notes: list[str] = []
        self._verbose = verbose
        self._progress_width = 0
        self._next_update = 0.0

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self._clear()

    def line(self, text: str) -> None:
        if self._verbose:
            self._clear()
            print(text, file=sys.stderr, flush=True)

    def note(self, text: str) -> None:
        self.notes.append(text)
        self.line(f"note: {text}")

    def warning(self, text: str) -> None:
        self._clear()
        warn(text)

    def progress(self, done: float, seconds_left: float, best: str) -> None:
        if self._verbose and time.monotonic() >= self._next_update:
            text = f"{'progress':<11} {done:.0%}" + (f", {seconds_left:.0f} s left; best: {best}" if done else "")
            print(f"\r{text:<{self._progress_width}}", end="", file=sys.stderr, flush=True)
            self._progress_width, self._next_update = len(text), time.monotonic() + _SECONDS_BETWEEN_UPDATES

    def _clear(self) -> None:
        if self._progress_width:
            print(f"\r{'':<{self._progress_width}}\r", end="", file=sys.stderr, flush=True)
            self._progress_width = 0
