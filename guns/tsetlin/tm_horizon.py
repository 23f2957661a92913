"""The `tm-horizon` gun."""

from pydantic import Field

from ..gun import Game
from .correction import CorrectingGun, CorrectionSettings, Design
from .gun import retuned


class TmHorizonSettings(
    retuned(CorrectionSettings, specificity=2.3, levels=4, steps=32, flight_bands=1)  # type: ignore[misc]
):
    lead_speed: float = Field(
        0.35, ge=0, le=1, description="the share of the target's speed that the base prediction assumes"
    )


class TmHorizon(CorrectingGun):
    """Learns on which side of a base prediction the target will be when the bullet arrives.

    The base is a short circular lead. Nearly every target ends up behind a full one, which leaves little to learn.
    """

    name = "tm-horizon"
    Settings = TmHorizonSettings

    def __init__(self, settings: TmHorizonSettings, game: Game) -> None:
        clauses = settings.clauses
        design = Design(settings.lead_speed, lead_turn=1, along_travel=False, vote_limit=clauses, vote_unit=clauses)
        super().__init__(settings, game, [("ahead of the base", "behind the base")], design)
