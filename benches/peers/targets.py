"""What a comparison must show."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lead:
    """A peer's time or error divided by seedscan's. The target is 1 or more."""

    over: str
    times: float

    @property
    def is_met(self) -> bool:
        return self.times >= 1

    def __str__(self) -> str:
        return f"lead over {self.over}: {self.times:.2f} times, target 1 or more, {'met' if self.is_met else 'MISSED'}"
