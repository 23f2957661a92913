// Draws the arena. Places are the game's, whose y points up; thicknesses are pixels of the screen.

const field = element("field"), pen = field.getContext("2d");
const TRAIL_TURNS = 40, DANGER_PIXELS = 30, FLASH_TURNS = 8;
const theme = {};
let scale = 1;

function fitField() {
  const ratio = devicePixelRatio, style = getComputedStyle(element("player"));
  [field.width, field.height] = [Math.round(field.clientWidth * ratio), Math.round(field.clientHeight * ratio)];
  scale = field.clientWidth / game.arena[0];
  pen.setTransform(scale * ratio, 0, 0, -scale * ratio, 0, field.height);
  for (const name of ["ink", "faint", "panel", "gun", "danger", "good"]) theme[name] = style.getPropertyValue(`--${name}`);
}

function placeOfClick({offsetX, offsetY}) {
  return {x: offsetX / scale, y: game.arena[1] - offsetY / scale};
}

function stroke(colour, thickness, alpha, trace, dashes = []) {
  Object.assign(pen, {strokeStyle: colour, lineWidth: thickness / scale, globalAlpha: alpha});
  pen.setLineDash(dashes.map((length) => length / scale));
  pen.beginPath();
  trace();
  pen.stroke();
}

function fill(colour, alpha, trace) {
  Object.assign(pen, {fillStyle: colour, globalAlpha: alpha});
  pen.beginPath();
  trace();
  pen.fill();
}

const line = (...points) => () => points.forEach(({x, y}) => pen.lineTo(x, y));
const arc = ({x, y}, radius, from = 0, to = 360) => () => pen.arc(x, y, Math.max(radius, 0), radians(from), radians(to), to < from);

/** Centred above the place, and kept inside the arena. */
function label(text, {x, y}, colour, alpha = 1) {
  const ratio = devicePixelRatio;
  pen.save();
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.setLineDash([]);
  Object.assign(pen, {font: "600 11px system-ui, sans-serif", textAlign: "center", fillStyle: colour, strokeStyle: theme.panel, lineWidth: 3, lineJoin: "round", globalAlpha: alpha});
  const half = pen.measureText(text).width / 2 + 2, [width, height] = game.arena.map((side) => side * scale);
  const place = [Math.max(half, Math.min(width - half, x * scale)), Math.max(11, Math.min(height - 3, height - y * scale - 4))];
  pen.strokeText(text, ...place);
  pen.fillText(text, ...place);
  pen.restore();
}

function drawTank(tank, isDead) {
  const colour = colourOf(tank.id), radius = Math.max(TANK_RADIUS, 4 / scale), alpha = isDead || tank.turn < view.turn ? 0.35 : 1;
  if (isDead) {
    for (const angle of [45, 135]) stroke(colour, 3, 0.5, line(along(tank, angle, radius), along(tank, angle, -radius)));
  } else {
    fill(colour, alpha, arc(tank, radius));
    const chevron = [[-60, 0.6], [0, 0.8], [60, 0.6]].map(([turn, share]) => along(tank, tank.direction + turn, share * radius));
    stroke("#fff", 2, alpha, line(...chevron));
    if (tank.gun !== undefined) stroke(theme.ink, 3, alpha, line(tank, along(tank, tank.gun, 1.4 * radius)));
  }
  if (tank.id === game.me && view.round.movement?.turns[view.turn]?.[2] === "shielding") stroke(theme.good, 2.5, 1, arc(tank, radius + 4));
  const name = nameOf(tank.id), above = tank.y + radius + 16 / scale < game.arena[1];
  const place = {x: tank.x, y: above ? tank.y + radius + 2 : tank.y - radius - 17 / scale};
  label(name.length > 24 ? `${name.slice(0, 23)}…` : name, place, theme.ink, isDead ? 0.45 : 1);
}

function drawTrail(id) {
  const turns = view.round.turns.slice(Math.max(view.index - TRAIL_TURNS, 0), view.index + 1);
  stroke(colourOf(id), 1.5, 0.35, line(...turns.flatMap((turn) => view.round.tankAt(id, turn) ?? [])));
}

function drawRadar(tank) {
  if (!tank?.sweep) return;
  fill(colourOf(tank.id), 0.06, () => {
    pen.moveTo(tank.x, tank.y);
    arc(tank, 1200, tank.radar - tank.sweep, tank.radar)();
  });
}

function drawEnemyWave(wave) {
  const radius = Math.max(radiusAt(wave, view.turn), TANK_RADIUS + 6), alpha = wave.expected ? 0.45 : 1;
  const {first, last, danger} = wave, height = Math.min(DANGER_PIXELS, radius / 2) / Math.max(...danger, 1);
  stroke(colourOf(wave.shooter), 1, 0.25 * alpha, arc(wave, radius), wave.expected ? [4, 4] : []);
  if (danger.length) fill(theme.danger, 0.55 * alpha, () => {
    danger.forEach((value, at) => line(along(wave, first + ((last - first) * at) / (danger.length - 1), radius - value * height))());
    arc(wave, radius, last, first)();
  });
  stroke(theme.danger, 1, 0.9 * alpha, arc(wave, radius, first, last), wave.expected ? [4, 4] : []);
  for (const [from, to] of wave.shadows) stroke(theme.good, 10, alpha, arc(wave, radius, from, Math.max(to, from + 100 / radius)));
}

function drawPath() {
  const points = view.round.pathAt(view.turn);
  if (!points.length) return;
  stroke(colourOf(game.me), 2.5, 1, line(...points), [2.5, 3]);
  stroke(colourOf(game.me), 1.5, 0.8, arc(points.at(-1), 4 / scale));
}

/** The chosen guns come last, on top. */
function eachGun(angles, draw) {
  for (const chosen of [false, true]) {
    angles.forEach((angle, gun) => angle !== null && view.chosenGuns.has(gun) === chosen && draw(angle, chosen, gun));
  }
}

function drawAimLines(origin, angles, reach, colourOfAngle = () => theme.faint) {
  eachGun(angles, (angle, chosen, gun) => {
    stroke(chosen ? theme.gun : colourOfAngle(angle), chosen ? 1.8 : 0.8, chosen ? 1 : 0.45, line(origin, along(origin, angle, reach)));
    if (chosen) label(game.guns[gun], along(origin, angle, reach * (0.35 + (0.45 * gun) / game.guns.length)), theme.gun);
  });
}

function drawAims() {
  const aims = view.round.aimsAt(view.turn, view.focus), target = aims && view.round.tankAt(aims.target, view.turn);
  if (target && aims.turn === view.turn) drawAimLines(aims, aims.leads.map((lead) => (lead === null ? null : aims.bearing + lead / 10)), distanceTo(aims, target));
}

function drawOwnWave(bullet) {
  const target = view.round.tankBy(bullet.shot.target, view.index), radius = radiusAt(bullet, view.turn);
  if (!target || radius > distanceTo(bullet, target) + 3 * TANK_RADIUS) return;
  stroke(colourOf(bullet.owner), 1, 0.35, arc(bullet, radius, bullet.direction - 50, bullet.direction + 50));
  eachGun(bullet.shot.angles, (angle, chosen) => {
    fill(chosen ? theme.gun : theme.faint, chosen ? 1 : 0.6, arc(along(bullet, angle, radius), (chosen ? 3 : 1.7) / scale));
  });
}

function drawBullet(bullet) {
  const place = along(bullet, bullet.direction, radiusAt(bullet, view.turn)), radius = Math.max(2.5 + bullet.power, 2.5 / scale);
  stroke(colourOf(bullet.owner), 2, 0.5, line(place, along(place, bullet.direction, -bullet.speed)));
  fill(colourOf(bullet.owner), 1, arc(place, radius));
  stroke(theme.ink, 1, 0.8, arc(place, radius));
  if (bullet === view.picked?.bullet) stroke(theme.ink, 1.5, 1, arc(place, radius + 5 / scale));
}

function drawFlash({turn, kind, tank: id, bullet: bulletId}) {
  const age = (view.turn - turn) / FLASH_TURNS, tank = view.round.tankBy(id, view.index);
  if (age < 0 || age >= 1) return;
  const bullet = view.round.bullets.find((each) => each.id === bulletId);
  if (kind === "met") stroke(theme.good, 2, 1 - age, arc(along(bullet, bullet.direction, radiusAt(bullet, turn + 0.5)), 8 + 10 * age));
  if (!tank || !["hit", "wall", "collision"].includes(kind)) return;
  stroke(kind === "hit" ? theme.danger : theme.faint, 3, 1 - age, arc(tank, TANK_RADIUS + 5 + 14 * age));
  if (kind === "hit") label(`−${bullet.damage}`, {x: tank.x + TANK_RADIUS + 24 / scale, y: tank.y - 8 / scale}, theme.danger, 1 - age);
}

/** Its whole line, and the target where the wave met it. */
function drawPicked({bullet, touches}) {
  const arrived = touches[Math.floor((touches.length - 1) / 2)];
  const reach = bullet.end ? radiusAt(bullet, bullet.end + 1) : Math.hypot(...game.arena);
  if (bullet.shot && arrived && !view.hidden.has("aims")) {
    const colour = (angle) => (missBy(bullet, angle, touches) <= 0 ? theme.good : theme.faint);
    drawAimLines(bullet, bullet.shot.angles, distanceTo(bullet, arrived) + 2 * TANK_RADIUS, colour);
  }
  stroke(colourOf(bullet.owner), 2, 0.9, line(bullet, along(bullet, bullet.direction, reach)), [7, 4]);
  stroke(colourOf(bullet.owner), 1.5, 0.9, arc(bullet, 3 / scale));
  if (arrived) stroke(colourOf(arrived.id), 1.5, 0.9, arc(arrived, TANK_RADIUS), [3, 3]);
}

function drawField() {
  const {round, turn, index, hidden, picked} = view;
  pen.clearRect(0, 0, ...game.arena);
  if (!hidden.has("radar")) drawRadar(round.tankAt(view.focus, turn));
  if (!hidden.has("trails")) for (const id of tanks.keys()) drawTrail(id);
  if (!hidden.has("waves")) round.wavesAt(turn).forEach(drawEnemyWave);
  if (picked?.wave && picked.wave.turn < turn && turn <= picked.touches.at(-1)?.turn) drawEnemyWave(picked.wave); // the bot is done with it
  if (!hidden.has("aims")) {
    if (!picked) drawAims();
    const inFlight = ({fired, owner, shot}) => shot && owner === view.focus && fired <= turn && turn < fired + LONGEST_FLIGHT_TURNS;
    round.bullets.filter(inFlight).forEach(drawOwnWave);
  }
  if (!hidden.has("path")) drawPath();
  if (picked) drawPicked(picked);
  for (const id of tanks.keys()) {
    const tank = round.tankBy(id, index);
    if (tank) drawTank(tank, round.isDead(id, turn - 1));
  }
  round.flying(turn).forEach(drawBullet);
  round.about.events.forEach(drawFlash);
}
