import re
import sys
from pathlib import Path

from gunrack.arena.battle import run_battle
from gunrack.arena.entrants import Contender
from gunrack.lab.contenders import contender
from gunrack.royale.events import BulletFiredEvent
from gunrack.royale.messages import GameSetup
from gunrack.royale.reader import Recording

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


WATCHED_DODGER = """
from numba.core import event as numba_events
from dodger import Dodger, Turret

class Compiling(numba_events.Listener):
    def on_start(self, event):
        print("late kernel", flush=True)

    def on_end(self, event):
        pass

class Watched(Dodger):
    def on_tick(self, event):
        super().on_tick(event)
        world = self.turret.world
        assert self.turret.observe(event) is world and (world.me.x, world.turn) == (self.x, event.turn_number)
        for wave in world.duel.waves if world.duel else ():
            if wave.turn + 2 == world.turn:
                print(f"wave {world.round} {world.turn} {wave.power:.6f} {wave.x:.3f} {wave.y:.3f}", flush=True)

bot = Watched()
bot.turret = Turret(bot, "orbit", ["rack.guns=[linear]", "policy.gun=linear"])
numba_events.register("numba:compiler_lock", Compiling())
bot.start()
"""


async def test_a_bot_on_the_official_api_sees_every_enemy_shot_and_dodges_by_its_danger(tmp_path):
    dodger = Contender("Dodger", (sys.executable, "-c", WATCHED_DODGER), EXAMPLE)
    setup = GameSetup(number_of_rounds=3, turn_timeout=2_000_000)
    bots, lines = [dodger, contender("oscillator", None, 0, None)], []
    result = await run_battle(bots, setup, seed=1, record_dir=tmp_path, on_output=lines.append)
    recording, printed = Recording(result.recording), "\n".join(lines)
    [enemy] = recording.tanks_named("oscillator")
    fired = {
        f"wave {tick.round_number} {tick.turn_number} {shot.bullet.power:.6f} {shot.bullet.x:.3f} {shot.bullet.y:.3f}"
        for tick in recording
        for shot in getattr(tick, "events", ())
        if type(shot) is BulletFiredEvent and shot.bullet.owner_id == enemy
    }
    seen = set(re.findall(r"wave .*", printed))
    assert len(fired) > 30 and seen <= fired and len(fired - seen) <= 3  # a round's last tick may bring one
    assert result.players[1].hit_rate < 10
    assert "late kernel" not in printed
