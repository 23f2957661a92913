"""The `tm-horizon` gun."""

from ..gun import Game
from .correction import CorrectingGun, CorrectionSettings
from .inputs import Thresholds
from .residual import INPUTS


class TmHorizonSettings(CorrectionSettings):
    inputs: Thresholds = INPUTS
    turning: float = 1.0
    frame: str = "sight"
    steps: int = 24


class TmHorizon(CorrectingGun):
    """Learns on which side of a base prediction the target will be when the bullet arrives."""

    name = "tm-horizon"
    Settings = TmHorizonSettings

    def __init__(self, settings: TmHorizonSettings, game: Game) -> None:
        super().__init__(settings, game, [("ahead of the lead", "behind the lead")], settings.clauses, settings.clauses)
