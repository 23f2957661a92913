"""The report that the bot sends its teammates in every turn."""

import numpy as np

from ..movement.plan import Plan
from ..movement.surf.paths import WAYPOINT
from ..royale.messages import TeamMessage
from ..world.reports import GREETING_TURNS, MOST_SCANS, Report, TankReport
from ..world.world import World

PLANNED_TURNS = 20


def team_messages(world: World, plan: Plan, target: int | None) -> list[TeamMessage] | None:
    if not (world.heard_from_team or world.turn <= GREETING_TURNS):
        return None
    me, fired = world.me, world.fired
    ours = isinstance(plan.path, np.ndarray) and plan.path.dtype == WAYPOINT  # a plug-in's path may be anything
    ahead = plan.path[min(PLANNED_TURNS, len(plan.path) - 1)] if ours else None
    report = Report.model_construct(
        round=world.round,
        turn=world.turn,
        me=TankReport(world.my_id, me.x, me.y, me.direction, me.speed, me.energy),
        has_radar=not me.is_droid,
        scans=[TankReport(e.id, e.x, e.y, e.direction, e.speed, e.energy) for e in world.scanned if not e.lag][
            :MOST_SCANS
        ],
        fired=(fired.bullet_id, fired.x, fired.y, fired.direction, fired.power) if fired else None,
        ended=world.ended_bullets,
        hits=[(hit.bullet.owner_id, hit.victim_id, hit.bullet.power) for hit in world.hits],
        target=target,
        heading_for=None if ahead is None else (float(ahead.x), float(ahead.y)),
    )
    return [report.message()]
