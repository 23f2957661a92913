import re
import sys
from pathlib import Path

from gunrack.arena.battle import run_battle
from gunrack.arena.entrants import Contender
from gunrack.lab.contenders import contender
from gunrack.royale.messages import GameSetup

EXAMPLE = Path(__file__).parents[2] / "examples/official_api"


async def test_the_example_beside_its_own_bot_and_config_modules_outshoots_a_circler():
    example = Contender("Weaver", (sys.executable, "bot.py"), EXAMPLE)
    setup = GameSetup(number_of_rounds=2, turn_timeout=2_000_000)
    result = await run_battle([example, contender("circler", None, 0, None)], setup, seed=1)
    weaver = result.players[0]
    assert weaver.name == "Weaver"
    assert weaver.hit_rate > 50
    counts = re.findall(r"([\w-]+): (\d+) virtual hits in (\d+)", str(result.outputs[0]))
    rates = {gun: int(hits) / int(samples) for gun, hits, samples in counts}
    assert rates["circular"] > max(0.7, rates["linear"])
