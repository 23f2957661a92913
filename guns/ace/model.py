"""The fitted numbers of `ace`, and their file."""

from pathlib import Path

from ...learn.models import ModelKind
from .bins import BINS
from .evidence import RING, VIEW_KEY, VIEWS
from .features import INPUT_NAMES, PLAIN
from .learner import SIZES
from .play_it_forward import ENCODER_SIZES
from .stack import CONTEXT, GATES, MEMBERS, UNITS

SHAPES = {  # the names are those in the file, where play-it-forward is "precedents"
    **{
        f"{name}_{index}": (sizes[index] + 1, sizes[index + 1])
        for name, sizes in (("prior", SIZES), ("precedents", ENCODER_SIZES))
        for index in range(len(sizes) - 1)
    },
    "evidence_encoder": (PLAIN + 1, VIEWS * VIEW_KEY),
    "evidence_fading": (VIEWS, RING),
    "evidence_blur": (VIEWS, BINS + 1, BINS),
    "evidence_say": (2, VIEWS),
    "mixing": (MEMBERS, UNITS),
    "gating": (CONTEXT + 1, GATES),
}


ACE = ModelKind("ace", Path(__file__).with_name("ace.npz"), SHAPES, INPUT_NAMES)
