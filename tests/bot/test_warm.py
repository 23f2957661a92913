import subprocess
import sys

# In a process of its own, where no other test has loaded a kernel. numba takes its lock to compile or to load one.
BATTLES = """
import gc, traceback, types
from numba.core import dispatcher, event
from gunrack.arena.match import play_match
from gunrack.arena.teams import Team
from gunrack.bot.warm import warm_up
from gunrack.lab.roster import find_in_process_bot
from gunrack.royale.bind import _entries
from gunrack.royale.messages import GameSetup

class Late(event.Listener):
    def on_start(self, _):
        print([frame for frame in traceback.extract_stack() if "numba" not in frame.filename][-2])
    def on_end(self, _):
        pass

class Watched:
    def __init__(self, text, *overrides):
        self.player = find_in_process_bot(text, overrides).player(3)
        self.name, self.start_game = text, self.player.start_game
        warm_up(self.player)

    def answer(self, tick):
        with event.install_listener("numba:compiler_lock", Late()):
            return self.player.answer(tick)

rack, champion = Watched("default", "melee.surf=false"), Watched("champion")
Watched("champion", "radar.kind=follower.py:Spin")
own_gun = Watched("only:follower.py:Follower", "movement.kind=orbit", "rack.guns=[linear]")

# Battles miss the rarest paths, so also look for any kernel that plain Python can call and that is not loaded yet.
def names_in(code):
    return set(code.co_names).union(*(names_in(inner) for inner in code.co_consts if type(inner) is types.CodeType))

functions = {thing for thing in gc.get_objects() if type(thing) is types.FunctionType}
functions -= {thing.py_func for thing in gc.get_objects() if isinstance(thing, dispatcher.Dispatcher)}
functions = {each for each in functions if not each.__qualname__.startswith(("FeatureGun.", "Ace.consult"))}  # fitters'
bound = {kernel for kernel, _ in _entries}
for function in functions:
    if str(function.__module__).startswith(("gunrack.bot.", "gunrack.guns.", "gunrack.movement.", "gunrack.world.")):
        for name in names_in(function.__code__):
            kernel = function.__globals__.get(name)
            if isinstance(kernel, dispatcher.Dispatcher) and not kernel.signatures and kernel not in bound:
                print(f"{function.__module__}.{function.__qualname__} may call {name}")

# A kernel that counts no references would leak an array that another kernel returned to it.
kernels = [thing for thing in gc.get_objects() if isinstance(thing, dispatcher.Dispatcher)]
for kernel in (kernel for kernel in kernels if kernel.__module__.startswith("gunrack.")):
    for name in names_in(kernel.py_func.__code__):
        callee = getattr(kernel.py_func.__globals__.get(name), "as_callee", None)
        for signature in callee.nopython_signatures if callee else ():
            if "array(" in str(signature.return_type) and "Record" not in str(signature.return_type)[:6]:
                print(f"{name} returns an array to {kernel.__name__}")

rammer, duck, linear = (find_in_process_bot(text).player(4) for text in ("rammer", "sitting-duck", "linear"))
for players in (rack, champion), (own_gun, rammer), (champion, duck), (champion, linear, rammer):
    play_match(players, GameSetup(number_of_rounds=2 if rack in players else 1), seed=1)
play_match([Team("two", (champion, rack)), Team("foes", (linear, rammer))], GameSetup(number_of_rounds=1), seed=1)
"""

GUN = """
from gunrack.bot import Radar
from gunrack.guns import Gun, jit

class Spin(Radar):
    def turn(self, world, origin):
        return 45.0

@jit
def mean_offset(waves):
    return (waves[0].low + waves[0].high) / 2

class Follower(Gun):
    offset = 0.0

    def learn_shots(self, scene, waves):
        self.offset = mean_offset(waves)

    def aim(self, scene, aims):
        aims.angle[:] = scene.bearing + self.offset + scene.past(1)["turn_rate"]
"""


def test_nothing_compiles_or_loads_in_battle_and_the_first_run_says_that_it_compiles(tmp_path):
    (tmp_path / "follower.py").write_text(GUN)
    command = [sys.executable, "-c", BATTLES]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert set(done.stdout.splitlines()) == set()
    assert done.stderr.count("compiling, once") == 1
