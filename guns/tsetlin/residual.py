"""The `tsetlin` gun."""

from ..gun import Game
from .correction import CorrectingGun, CorrectionSettings
from .inputs import Thresholds

INPUTS = {
    "speed": (0.5, 3.0, 5.5, 7.5),
    "acceleration": (-0.5, 0.5),
    "lateral_speed": (2.0, 6.0),
    "advancing_speed": (-3.0, 3.0),
    "outward_turn": (-2.0, -0.1, 0.1, 2.0),
    "flight": (15.0, 25.0, 35.0),
    "energy": (0.05,),
    "since_reversal": (8.0, 25.0),
    "since_braking": (5.0, 20.0),
    "flights_to_wall_ahead": (0.15, 0.4, 0.7, 1.0),
    "flights_to_wall_behind": (0.15, 0.5),
    "progress_in_16": (0.0, 60.0),
    "progress_in_32": (0.0, 150.0),
}


class TsetlinSettings(CorrectionSettings):
    inputs: Thresholds = INPUTS


class Tsetlin(CorrectingGun):
    """`linear`, corrected along two axes by machines that learn the sign of its residual."""

    name = "tsetlin"
    Settings = TsetlinSettings

    def __init__(self, settings: TsetlinSettings, game: Game) -> None:
        meanings = [("further ahead", "further behind"), ("further out", "further in")]
        super().__init__(settings, game, meanings, settings.threshold, 1.0)
