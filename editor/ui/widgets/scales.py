"""How a place on a slider maps to a value."""

from dataclasses import dataclass
from itertools import pairwise
from math import floor, log10

from editor.core.kinds import Number


@dataclass(frozen=True)
class Stop:
    place: float
    """From 0 at the left end to 1 at the right."""
    value: float
    step: float = 1
    """Of the values between the previous stop and this one."""


@dataclass(frozen=True)
class Scale:
    """Linear between its stops. Values within `magnet` of a whole number snap to it."""

    stops: tuple[Stop, ...]
    magnet: float = 0

    @classmethod
    def linear(cls, low: float, high: float, step: float) -> "Scale":
        return cls((Stop(0, low, step), Stop(1, high, step)))

    def value_at(self, place: float) -> float:
        left, right = next(pair for pair in pairwise(self.stops) if place <= pair[1].place)
        share = (place - left.place) / (right.place - left.place)
        value = left.value + share * (right.value - left.value)
        step = 1 if abs(value - round(value)) <= self.magnet else right.step
        return min(max(round(round(value / step) * step, 6), left.value), right.value)

    def place_of(self, value: float) -> float:
        for left, right in pairwise(self.stops):
            if value <= right.value:
                share = max(value - left.value, 0) / (right.value - left.value)
                return left.place + share * (right.place - left.place)
        return 1


PIXELS = Scale(
    (Stop(0, 0), Stop(0.4, 4, 0.25), Stop(0.68, 16), Stop(0.88, 48), Stop(1, 128, 4)), magnet=0.24
)
"""0 to 4 px take two fifths of the track, and about half of that lands on whole pixels."""

SHIFT = Scale((Stop(0, -64), Stop(0.2, -8), Stop(0.8, 8), Stop(1, 64)))


def step_for(number: Number) -> float:
    """What an arrow key adds: a round number near a hundredth of the range, and at most 1."""
    if number.whole or number.unit == "px":
        return 1
    return min(10.0 ** floor(log10(number.high - number.low) - 1.1), 1)


def scale_for(number: Number) -> Scale:
    if number.unit == "px" and not number.whole and number.low == 0:
        stops = [stop for stop in PIXELS.stops[:-1] if stop.value < number.high]
        return Scale((*stops, Stop(1, min(number.high, PIXELS.stops[-1].value))), PIXELS.magnet)
    return Scale.linear(number.low, number.high, step_for(number))
