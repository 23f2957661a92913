"""Reads the results that gunrack 0.1.0 wrote, as today's."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

from .experiment import Battle, Experiment, Header, Options, Scores


class _Experiment(BaseModel):
    code: str
    A: dict[str, Any]
    B: dict[str, Any]
    opponents: dict[str, dict[str, Any]] = Field(min_length=1)
    rounds: int = Field(ge=1)
    seed: int | str
    reseed: bool
    server: str


def _label(opponent: str) -> str:
    return f"{opponent} (2)" if opponent in ("A", "B") else opponent


class _Header(BaseModel):
    """Of an A/B in a duel. It does not say how many battles were asked for, so all count."""

    type: Literal["experiment"]
    experiment: _Experiment

    def migrated(self, _: Header | None) -> Header:
        old = self.experiment
        opponents = {_label(label): bot for label, bot in old.opponents.items()}
        experiment = Experiment(
            command="ab",
            contenders=["A", "B"],
            opponents=list(opponents),
            bots={"A": old.A, "B": old.B, **opponents},
            server=old.server.strip("'"),
            **old.model_dump(include={"code", "rounds", "seed", "reseed"}),
        )
        return Header(format=1, options=Options(battles=2**31), experiment=experiment)


class _Battle(BaseModel):
    type: Literal["battle"]
    opponent: str
    number: int = Field(ge=0)
    arm: Literal["A", "B"]
    seed: int
    scores: Scores | None = None
    void: str | None = None
    turns: int = 0
    seconds: float = 0.0

    def migrated(self, header: Header) -> Battle:
        return Battle(
            bots=(self.arm, _label(self.opponent)),
            bot_seed=self.seed + 2 * (header.experiment.reseed and self.arm == "B"),
            scores=[self.scores] if self.scores else None,
            **self.model_dump(include={"number", "seed", "void", "turns", "seconds"}),
        )


LINE: TypeAdapter[Any] = TypeAdapter(Annotated[_Header | _Battle, Field(discriminator="type")])
