// The game's data, and what can be worked out from one round of it. The six scripts share one scope.

const element = (id) => document.getElementById(id);
const game = JSON.parse(element("game").textContent);
const tanks = new Map(game.tanks.map((tank) => [tank.id, tank]));
const TANK_RADIUS = 18;
const AIMED_TURNS_BEFORE_SEEN = 2;
const RADAR_TURNS = 9;
const LONGEST_FLIGHT_TURNS = Math.ceil(Math.hypot(...game.arena) / 11) + 4;

/** What is being shown. `picked` is the bullet that is explained, and `chosenGuns` stand out. */
const view = {round: null, index: 0, turn: 0, focus: game.tanks[0].id, picked: null, chosenGuns: new Set(), hidden: new Set()};

const radians = (degrees) => (degrees * Math.PI) / 180;
const relative = (degrees) => degrees - 360 * Math.round(degrees / 360);
const along = ({x, y}, degrees, distance) => ({x: x + Math.cos(radians(degrees)) * distance, y: y + Math.sin(radians(degrees)) * distance});
const distanceTo = (from, to) => Math.hypot(to.x - from.x, to.y - from.y);
const bearingTo = (from, to) => (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
const nameOf = (id) => tanks.get(id)?.name ?? `bot ${id}`;
const colourOf = (id) => tanks.get(id)?.colour ?? "#8794a8";
const least = (items, cost) => items.reduce((best, item) => (best === undefined || cost(item) < cost(best) ? item : best), undefined);
/** Of a bullet or a wave. */
const radiusAt = ({fired, speed}, turn) => (turn - fired + 1) * speed;

for (const round of game.rounds) {
  round.events = round.events.map(([turn, kind, tank, other, bullet]) => ({round, turn, kind, tank, other, bullet}));
}

async function unpack(packed) {
  if (!packed) return null;
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

class Round {
  static async load(about) {
    const layers = await Promise.all(["recorded", "aims", "movement"].map((name) => unpack(about.layers[name])));
    return new Round(about, ...layers);
  }

  constructor(about, recorded, aims, movement) {
    Object.assign(this, recorded, {about, aims, movement});
    this.bullets = Object.entries(recorded.bullets).map(([id, bullet]) => ({id: Number(id), ...bullet, shot: aims?.shots[id]}));
    this.deaths = new Map(about.events.filter(({kind}) => kind === "death").map(({tank, turn}) => [tank, turn]));
    this.lastSeen = new Map([...tanks.keys()].map((id) => {
      let seen;
      return [id, this.turns.map((turn) => (seen = this.tracks[id]?.[turn] ? turn : seen))];
    }));
    this.rateTurns = Object.keys(aims?.rates ?? {}).map(Number);
  }

  /** The tank in that very turn, if the recording shows it then. */
  tankAt(id, turn) {
    const state = this.tracks[id]?.[turn];
    if (!state) return undefined;
    const [x, y, direction, energy, gun, radar, sweep] = state;
    return {id, turn, x, y, direction, energy, gun, radar, sweep};
  }

  /** The tank as it was last seen by the turn at `index`. */
  tankBy(id, index) {
    return this.tankAt(id, this.lastSeen.get(id)?.[index]);
  }

  isDead(id, turn) {
    return turn >= this.deaths.get(id);
  }

  indexOf(turn) {
    const index = this.turns.findIndex((each) => each >= turn);
    return index < 0 ? this.turns.length - 1 : index;
  }

  flying(turn) {
    return this.bullets.filter(({fired, end}) => fired <= turn && turn <= (end ?? fired + LONGEST_FLIGHT_TURNS));
  }

  /** Whom a bullet was meant for, as far as can be told. */
  targetOf(bullet) {
    const index = this.indexOf(bullet.fired - AIMED_TURNS_BEFORE_SEEN);
    const enemies = game.tanks
      .filter(({id, side}) => side !== tanks.get(bullet.owner)?.side && !this.isDead(id, bullet.fired - 1))
      .flatMap(({id}) => this.tankBy(id, index) ?? []);
    const nearest = least(enemies, (tank) => Math.abs(relative(bearingTo(bullet, tank) - bullet.direction)));
    return bullet.shot?.target ?? bullet.victim ?? nearest?.id;
  }

  /** The tank in each turn in which the bullet's wave touches it. `whole` is false if it went unseen in one of them. */
  crossing(bullet, id) {
    const touches = [], lastTurn = Math.min(this.turns.at(-1), this.deaths.get(id) ?? Infinity, bullet.fired + LONGEST_FLIGHT_TURNS);
    let whole = false, seenBefore = true;
    for (let turn = bullet.fired; turn <= lastTurn; turn++) {
      const tank = this.tankAt(id, turn), near = radiusAt(bullet, turn);
      if (tank && near > distanceTo(bullet, tank) + TANK_RADIUS) return {touches, whole: whole && seenBefore};
      if (tank && near + bullet.speed >= distanceTo(bullet, tank) - TANK_RADIUS) {
        whole = seenBefore && (whole || !touches.length);
        touches.push(tank);
      }
      seenBefore = Boolean(tank);
    }
    return {touches, whole: false};
  }

  /** Of an enemy's bullet: the wave that the bot had for it, as the bot last saw it before it arrived. */
  waveFor(bullet) {
    const arrives = this.crossing(bullet, game.me).touches[0]?.turn ?? Infinity;
    const turn = Math.min(arrives, bullet.end ?? Infinity, this.turns.at(-1) + 1) - 1;
    const error = (wave) => distanceTo(wave, bullet) + Math.abs(radiusAt(wave, turn) - radiusAt(bullet, turn));
    const wave = least(this.wavesAt(turn).filter(({shooter}) => shooter === bullet.owner), error);
    return wave && error(wave) < (tanks.size > 2 ? 6 : 2.5) * bullet.speed ? {...wave, turn} : undefined;
  }

  wavesAt(turn) {
    return (this.movement?.turns[turn]?.[0] ?? []).map((index) => {
      const [shooter, fired, expected, x, y, speed, first, last, danger, shadows] = this.movement.waves[index];
      return {shooter, fired, expected, x, y, speed, first, last, danger: this.movement.dangers[danger], shadows};
    });
  }

  /** What is left of the path that the bot planned. */
  pathAt(turn) {
    const [began, points] = this.movement?.paths[this.movement.turns[turn]?.[1]] ?? [];
    if (!points) return [];
    const driven = Math.min(Math.floor((turn - began) / this.movement.turnsPerPoint) + 1, points.length - 1);
    return [this.tankAt(game.me, turn), ...points.slice(driven).map(([x, y]) => ({x, y}))];
  }

  /** A tank's latest aims at its nearest target. In a melee its radar comes round only every few turns. */
  aimsAt(now, shooterId) {
    const recent = Array.from({length: RADAR_TURNS}, (_, ago) => now - ago).flatMap((turn) => (this.aims?.aims[turn] ?? []).map(
      ([shooter, target, power, x, y, bearing, leads, confidences]) => ({shooter: shooter ?? game.me, turn, target, power, x, y, bearing, leads, confidences}),
    ));
    const its = recent.filter(({shooter, target}) => shooter === shooterId && !this.isDead(target, now) && !this.isDead(shooter, now));
    const latest = its.filter((aims) => aims === its.find(({target}) => target === aims.target));
    return least(latest, (aims) => distanceTo(aims, this.tankAt(aims.target, aims.turn) ?? aims));
  }

  ratesAt(turn, target) {
    return this.aims?.rates[this.rateTurns.findLast((each) => each <= turn)]?.[target];
  }
}

/** Pixels by which this bullet, had it left at `angle`, would have missed the tank's edge. Up to 0 is a hit. */
function missBy(bullet, angle, touches) {
  return Math.min(...touches.map((tank) => {
    const ahead = distanceTo(bullet, tank) * Math.cos(radians(bearingTo(bullet, tank) - angle)), near = radiusAt(bullet, tank.turn);
    return distanceTo(along(bullet, angle, Math.max(near, Math.min(near + bullet.speed, ahead))), tank) - TANK_RADIUS;
  }));
}
