"""What the three guns share: a machine, its inputs and its samples."""

from typing import Annotated, Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, create_model

from ..gun import Game, Gun
from .inputs import DEFAULT_THRESHOLDS, Thresholds, new_senses
from .machine import INCLUDE_PLANE, new_machine
from .samples import SampleSettings, new_samples

Model = TypeVar("Model", bound=SampleSettings)


class MachineGunSettings(SampleSettings):
    inputs: Thresholds = Field(
        DEFAULT_THRESHOLDS, description="for each reading, the thresholds that make yes-or-no inputs of it"
    )


def retuned(model: type[Model], **defaults: float) -> type[Model]:
    """The same settings, limits and descriptions, with other defaults."""
    fields: dict[str, Any] = {
        name: (Annotated[model.model_fields[name].annotation, model.model_fields[name]], default)
        for name, default in defaults.items()
    }
    return create_model(model.__name__, __base__=model, **fields)


class MachineGun(Gun):
    """A gun around one Tsetlin machine. It keeps each wave's literals by slot and bin until the wave passes."""

    multi_class: ClassVar[bool] = False

    def __init__(self, settings: MachineGunSettings, game: Game, meanings: list[tuple[str, str]]) -> None:
        super().__init__(settings, game)
        self.meanings = meanings
        """For each bank, what a vote for and a vote against say of the target."""
        self.senses = new_senses(settings.inputs, game)
        self.machine = new_machine(settings, len(self.senses.inputs), len(meanings), game.rng)
        self.samples = new_samples(settings, self.senses.literals.shape[2], self.multi_class)

    def clause_sizes(self) -> NDArray[np.int64]:
        """The number of literals in each clause, by bank and clause; 0 for an empty one."""
        return np.asarray(np.bitwise_count(self.machine.automata[:, INCLUDE_PLANE]).sum(axis=1, dtype=np.int64))
