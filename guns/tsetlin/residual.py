"""The `tsetlin` gun."""

from ..gun import Game
from .correction import CorrectingGun, CorrectionSettings, Design


class Tsetlin(CorrectingGun):
    """`linear`, corrected along and across the target's travel by machines that learn the residual's sign."""

    name = "tsetlin"
    Settings = CorrectionSettings

    def __init__(self, settings: CorrectionSettings, game: Game) -> None:
        axes = [("further ahead", "further behind"), ("further out", "further in")]
        design = Design(lead_speed=1, lead_turn=0, along_travel=True, vote_limit=settings.threshold, vote_unit=1)
        super().__init__(settings, game, axes, design)
