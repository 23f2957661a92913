"""The guess-factor gun for targets that adapt."""

from pydantic import Field

from .guess_factor import GuessFactor, GuessFactorSettings
from .gun import Game


class DecayGFSettings(GuessFactorSettings):
    half_life: float = Field(100.0, gt=0, description="after so many more waves in its segment, a wave counts half")


class DecayGF(GuessFactor):
    """Is `guess-factor`, but each segment forgets."""

    name = "decay-gf"
    Settings = DecayGFSettings

    def __init__(self, settings: DecayGFSettings, game: Game) -> None:
        super().__init__(settings, game)
        self.retention = 0.5 ** (1 / settings.half_life)
