// Explains one bullet: what became of it, what the bot expected of it, and which guns would have hit with it.

const SWEEP_STEP_DEGREES = 0.02;

/** Angles that it returns are absolute, but `hitting` is from the line of `sight`. */
function examine(bullet) {
  const {round} = view, target = round.targetOf(bullet), {touches, whole} = round.crossing(bullet, target);
  const aimedAt = round.tankBy(target, round.indexOf(bullet.fired - AIMED_TURNS_BEFORE_SEEN)) ?? touches[0];
  const sight = aimedAt ? bearingTo(bullet, aimedAt) : bullet.direction;
  const hits = (offset) => missBy(bullet, sight + offset, touches) <= 0;
  const middle = touches.map((tank) => relative(bearingTo(bullet, tank) - sight)).find(hits);
  const edge = (way) => {
    let offset = middle;
    while (hits(offset + way * SWEEP_STEP_DEGREES) && Math.abs(offset - middle) < 180) offset += way * SWEEP_STEP_DEGREES;
    return offset;
  };
  const verdict = (angle) => {
    const miss = missBy(bullet, angle, touches); // a tank that went unseen may yet have driven into a near miss
    return miss <= 0 ? "hit" : whole || (miss > TANK_RADIUS && miss < Infinity) ? `${Math.ceil(miss)} px off` : "unknown";
  };
  const watched = round.movement && tanks.get(bullet.owner)?.side !== tanks.get(game.me).side && target === game.me;
  const firedBy = bullet.owner === game.me ? round.decisions[bullet.fired - AIMED_TURNS_BEFORE_SEEN]?.[1] : undefined;
  const hitting = middle === undefined ? null : [edge(-1), edge(1)];
  return {bullet, target, touches, aimedAt, sight, hitting, verdict, firedBy, watched, wave: watched ? round.waveFor(bullet) : undefined};
}

function fateOf({bullet, target, verdict}) {
  if (bullet.fate === "hit") return `It hit ${nameOf(bullet.victim)} in turn ${bullet.end}, for ${bullet.damage} energy.`;
  const outcome = verdict(bullet.direction), name = nameOf(target);
  if (bullet.fate === "met") return `It met another bullet in turn ${bullet.end}${outcome === "hit" ? `, or it would have hit ${name}` : ""}.`;
  return outcome.endsWith("off") ? `It missed by ${parseInt(outcome)} px.` : "It hit no tank.";
}

/** The wave's danger at an absolute angle. */
function dangerAt({first, last, danger}, angle) {
  const middle = (first + last) / 2, place = (relative(angle - middle) / (last - first) + 0.5) * (danger.length - 1);
  const below = Math.floor(place);
  return place < 0 || place > danger.length - 1 ? 0 : danger[below] + (place - below) * ((danger[below + 1] ?? 0) - danger[below]);
}

function expectationOf({bullet, wave, sight, hitting}) {
  if (!wave) return [`${nameOf(game.me)} had no wave for it: it missed the shot, or the bullet came before it could react.`];
  const {first, last, danger} = wave, total = danger.reduce((sum, value) => sum + value, 0);
  if (danger.every((value) => value === danger[0])) return [`${nameOf(game.me)} knew of the shot, but its movement had no guess at the angle.`];
  const step = (last - first) / (danger.length - 1), peak = first + step * danger.indexOf(Math.max(...danger));
  const odds = dangerAt(wave, bullet.direction) / (total / danger.length);
  const lines = [`${nameOf(game.me)} most expected it at ${signed(relative(peak - sight))}°. It rated the true angle ${odds.toFixed(odds < 0.1 ? 2 : 1)} times as likely as the average one.`];
  if (view.round.movement.turns[wave.turn][2] === "shielding") lines.push("It stood still behind its shield.");
  else if (hitting) {
    const parts = 20, width = hitting[1] - hitting[0], angles = Array.from({length: parts}, (_, at) => sight + hitting[0] + ((at + 0.5) * width) / parts);
    const open = angles.filter((angle) => !wave.shadows.some(([from, to]) => relative(angle - from) >= 0 && relative(to - angle) >= 0));
    const share = (open.reduce((sum, angle) => sum + dangerAt(wave, angle), 0) * width) / parts / (total * Math.abs(step));
    const percent = (value) => `${Math.min(100, 100 * value).toFixed(1)}%`;
    lines.push(`It put the risk of the place that it drove to at ${percent(share)}, where a blind guess gives ${percent(width / Math.abs(last - first))}.`);
  }
  return lines;
}

function gunsOf({bullet, verdict, firedBy}) {
  if (firedBy === "shield") return ["The shield fired it at an enemy's bullet."];
  if (!bullet.shot) return [];
  const {angles} = bullet.shot, hitters = game.guns.filter((_, gun) => angles[gun] !== null && verdict(angles[gun]) === "hit");
  const known = angles.some((angle) => angle !== null && verdict(angle) !== "unknown");
  const lines = [hitters.length ? `Would have hit: ${hitters.join(", ")}.` : known ? "No gun would have hit." : "The recording does not show its wave reach the target."];
  const off = Math.abs(relative(bullet.direction - (angles[game.guns.indexOf(firedBy)] ?? bullet.direction)));
  if (firedBy) lines.unshift(`Fired by ${firedBy}${off >= 0.05 ? `, ${off.toFixed(1)}° off its replayed aim: the bot may bend a shot to cast a shadow` : ""}.`);
  return lines;
}

/** The shooter's view: counter-clockwise is to the left. */
function drawAngles({bullet, target, sight, hitting, wave, verdict}) {
  const chart = element("angles"), [WIDTH, TOP, BASE] = [340, 14, 80], offsetOf = (angle) => relative(angle - sight);
  const escape = (Math.asin(8 / bullet.speed) * 180) / Math.PI;
  const half = Math.max(1.2 * escape, ...[offsetOf(bullet.direction), ...(hitting ?? [])].map((offset) => 1.1 * Math.abs(offset)));
  const x = (offset) => (WIDTH / 2) * (1 - offset / half);
  const band = (low, high, top, style) => svg(chart, "rect", {x: x(high), width: Math.max(x(low) - x(high), 2), y: top, height: BASE - top, style});
  const caption = (offset, y, text) => svg(chart, "text", {x: Math.max(22, Math.min(WIDTH - 22, x(offset))), y, "text-anchor": "middle"}, text);
  chart.replaceChildren();
  if (wave) {
    const peak = Math.max(...wave.danger, 1), offsets = Array.from({length: WIDTH / 2 + 1}, (_, at) => half * ((4 * at) / WIDTH - 1));
    const points = offsets.map((offset) => `L${x(offset)} ${BASE - ((BASE - TOP - 4) * dangerAt(wave, sight + offset)) / peak}`);
    svg(chart, "path", {class: "danger", d: `M${WIDTH} ${BASE}${points.join("")}V${BASE}Z`, style: "fill: var(--danger); opacity: .6"});
    for (const [from, to] of wave.shadows) band(offsetOf(from), offsetOf(to), BASE - 8, "fill: var(--good)");
  }
  if (hitting) band(...hitting, TOP, `fill: ${colourOf(target)}; opacity: .35`);
  eachGun(bullet.shot?.angles ?? [], (angle, chosen, gun) => {
    const colour = chosen ? "var(--gun)" : verdict(angle) === "hit" ? "var(--good)" : "var(--faint)";
    const cy = TOP + 4 + ((BASE - TOP - 8) * (gun + 0.5)) / game.guns.length;
    svg(svg(chart, "circle", {cx: x(offsetOf(angle)), cy, r: chosen ? 4 : 2.5, style: `fill: ${colour}`}), "title", {}, game.guns[gun]);
  });
  addPath(chart, `M${x(offsetOf(bullet.direction))} ${TOP - 2}V${BASE}`, "var(--ink)", 1.5);
  addPath(chart, `M0 ${BASE}H${WIDTH}`, "var(--rule)", 1);
  caption(offsetOf(bullet.direction), TOP - 5, "bullet");
  for (const offset of [-escape, 0, escape]) caption(offset, BASE + 12, `${signed(offset, 0)}°`);
  const parts = [hitting && "band: the tank", wave?.danger.length && "red: danger", wave?.shadows.length && "green: shadow", bullet.shot && "dots: guns"];
  caption(0, BASE + 26, parts.filter(Boolean).join(" · "));
}

function explain() {
  const {picked} = view;
  element("explanation").hidden = !picked;
  if (!picked) return;
  const {bullet, aimedAt, sight} = picked;
  const aim = aimedAt ? ` at ${nameOf(aimedAt.id)} from ${Math.round(distanceTo(bullet, aimedAt))} px, with a lead of ${signed(relative(bullet.direction - sight))}°` : "";
  const lines = [`Power ${bullet.power}, fired in turn ${bullet.fired}${aim}${bullet.traced ? " (traced back from its end)" : ""}. ${fateOf(picked)}`];
  if (picked.watched) lines.push(expectationOf(picked).join(" "));
  lines.push(gunsOf(picked).join(" "));
  element("headline").textContent = `A bullet of ${nameOf(bullet.owner)}`;
  element("story").replaceChildren();
  for (const textContent of lines.filter(Boolean)) html(element("story"), "p", {textContent});
  drawAngles(picked);
}
