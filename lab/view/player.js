const element = (id) => document.getElementById(id);
const game = JSON.parse(element("game").textContent);
const [width, height] = game.arena;
const TANK_RADIUS = 18;
const AIMED_FRAMES_BEFORE_SEEN = 2;
const DECISION_COLOURS = new Map([["fired", "#059669"], ["gate", "#dc2626"], ["hot", "transparent"]]);
const decisionWords = new Map(game.decisions);

const field = element("field");
const scale = (850 * Math.max(devicePixelRatio, 1)) / Math.max(width, height);
[field.width, field.height] = [width * scale, height * scale];
const pen = field.getContext("2d");
pen.setTransform(scale, 0, 0, -scale, 0, field.height); // the game's y points up

let reel, position = 0, playing = false, lastTime = 0, singledOut = -1, loads = 0;

function addRow(table, name, colour, cells) {
  const row = element(table).insertRow();
  row.style.setProperty("--colour", colour);
  row.insertCell().textContent = row.title = name;
  for (let cell = 0; cell < cells; cell++) row.insertCell();
  return row;
}

const tanks = new Map(game.tanks.map(([id, name, colour]) => [id, {colour, row: addRow("tanks", name, colour, 1)}]));
const colourOf = (id) => tanks.get(id)?.colour ?? "#64748b";
const gunRows = game.guns.map(([name, colour], gun) => {
  const row = addRow("guns", name, colour, 3);
  row.onpointerenter = () => { singledOut = gun; draw(); };
  row.onpointerleave = () => { singledOut = -1; draw(); };
  return row;
});

const radians = (degrees) => (degrees * Math.PI) / 180;
const along = (x, y, degrees, distance) => [x + Math.cos(radians(degrees)) * distance, y + Math.sin(radians(degrees)) * distance];
const targetIn = (frame) => frame.tanks.find(([id]) => id === frame.target);
const gunAlpha = (gun) => (singledOut < 0 || singledOut === gun ? 1 : 0.08);

function stroke(colour, thickness, alpha, trace) {
  Object.assign(pen, {strokeStyle: colour, lineWidth: thickness, globalAlpha: alpha});
  pen.beginPath();
  trace();
  pen.stroke();
}

function ray(colour, thickness, alpha, x, y, degrees, distance) {
  stroke(colour, thickness, alpha, () => { pen.moveTo(x, y); pen.lineTo(...along(x, y, degrees, distance)); });
}

function disc(colour, alpha, x, y, radius, from = 0, to = 360) {
  Object.assign(pen, {fillStyle: colour, globalAlpha: alpha});
  pen.beginPath();
  pen.moveTo(x, y);
  pen.arc(x, y, radius, radians(from), radians(to), to < from);
  pen.fill();
}

function drawTank([id, x, y, direction, , unseenTurns, gun, radar, sweep]) {
  const alpha = unseenTurns ? 0.35 : 1;
  if (sweep) disc(colourOf(id), 0.06, x, y, 1200, radar - sweep, radar);
  disc(colourOf(id), alpha, x, y, TANK_RADIUS);
  stroke("#fff", 2.5, alpha, () => { // a chevron that points forwards
    for (const [turn, distance] of [[-60, 11], [0, 14], [60, 11]]) pen.lineTo(...along(x, y, direction + turn, distance));
  });
  if (gun !== undefined) ray("#0f172a", 3.5, alpha, x, y, gun, TANK_RADIUS + 8);
}

function drawTrails(index) {
  for (const id of tanks.keys()) {
    stroke(colourOf(id), 1.5, 0.25, () => {
      for (const frame of reel.frames.slice(Math.max(index - 40, 0), index + 1)) {
        const tank = frame.tanks.find((tank) => tank[0] === id);
        if (tank) pen.lineTo(tank[1], tank[2]);
      }
    });
  }
}

function drawAims(frame) {
  const target = targetIn(frame);
  if (!frame.angles || !target) return;
  const reach = Math.hypot(target[1] - frame.origin[0], target[2] - frame.origin[1]) + 2 * TANK_RADIUS;
  frame.angles.forEach((angle, gun) => {
    if (angle !== null) ray(game.guns[gun][1], singledOut === gun ? 2.5 : 0.9, 0.7 * gunAlpha(gun), ...frame.origin, angle, reach);
  });
  if (frame.shot) ray("#0f172a", 2.5, 0.9, ...frame.origin, frame.shot[2], reach);
}

function drawWave(bullet, frame, flown) {
  const aimed = reel.frames[bullet.first - AIMED_FRAMES_BEFORE_SEEN];
  const target = aimed && frame.tanks.find(([id]) => id === aimed.target);
  const [x, y] = along(bullet.x, bullet.y, bullet.direction, -bullet.speed);
  const radius = flown + bullet.speed;
  if (!target || radius > Math.hypot(target[1] - x, target[2] - y) + 3 * TANK_RADIUS) return;
  stroke("#64748b", 1, 0.5, () => pen.arc(x, y, radius, 0, 2 * Math.PI));
  aimed.angles?.forEach((angle, gun) => {
    if (angle !== null) disc(game.guns[gun][1], 0.85 * gunAlpha(gun), ...along(x, y, angle, radius), 2.5);
  });
}

function drawBullets(frame, index) {
  for (const bullet of reel.bullets) {
    if (bullet.first > index) break;
    const flown = (frame.turn - reel.frames[bullet.first].turn) * bullet.speed;
    if (bullet.owner === game.me && flown < width + height) drawWave(bullet, frame, flown);
    if (index > bullet.last) continue;
    const [x, y] = along(bullet.x, bullet.y, bullet.direction, flown);
    ray(colourOf(bullet.owner), 2, 0.5, x, y, bullet.direction, -bullet.speed);
    disc(colourOf(bullet.owner), 1, x, y, 2.5 + bullet.power);
  }
}

function describeRack(frame, index) {
  const lines = [`Decision: ${decisionWords.get(frame.decision) ?? frame.decision ?? "not recorded"}`];
  const shot = ["fired", "gate"].includes(frame.decision) ? reel.frames[index - 1]?.shot : frame.shot;
  if (shot) lines.push(`${shot[0]} at power ${shot[1]}, confidence ${shot[3]}`);
  element("decision").textContent = lines.join("\n");
  element("bin").textContent = frame.bin ? `gun, power ${frame.bin}` : "gun";
  const target = targetIn(frame);
  const sight = frame.origin && target && (Math.atan2(target[2] - frame.origin[1], target[1] - frame.origin[0]) * 180) / Math.PI;
  const rates = reel.frames[index - (index % game.framesPerRate)].rates?.[frame.target];
  gunRows.forEach((row, gun) => {
    const angle = target ? frame.angles?.[gun] : undefined;
    const lead = Math.round((((angle - sight + 540) % 360) - 180) * 10) / 10 + 0;
    row.cells[1].textContent = angle === null ? "benched" : angle === undefined ? "" : `${lead.toFixed(1)}°`;
    row.cells[2].textContent = frame.confidences?.[gun] || "";
    row.cells[3].textContent = rates?.[gun].toFixed(1) ?? "";
    row.classList.toggle("firing", game.guns[gun][0] === shot?.[0]);
  });
}

function draw() {
  const index = Math.floor(position), frame = reel.frames[index];
  pen.clearRect(0, 0, width, height);
  drawTrails(index);
  drawAims(frame);
  frame.tanks.forEach(drawTank);
  drawBullets(frame, index);
  for (const [id, {row}] of tanks) {
    row.cells[1].textContent = frame.tanks.find((tank) => tank[0] === id)?.[4].toFixed(1) ?? "";
  }
  if (game.guns.length) describeRack(frame, index);
  element("scrub").value = index;
  element("turn").textContent = `turn ${frame.turn} of ${reel.frames.at(-1).turn}`;
}

function drawTimeline() {
  const timeline = element("timeline"), strip = timeline.getContext("2d");
  const step = timeline.width / reel.frames.length;
  strip.clearRect(0, 0, timeline.width, 1);
  reel.frames.forEach(({decision}, index) => {
    strip.fillStyle = decision ? DECISION_COLOURS.get(decision) ?? "#f59e0b" : "transparent";
    strip.fillRect(index * step, 0, Math.max(step, 2), 1);
  });
}

async function showRound(index) {
  const load = ++loads;
  element("round").selectedIndex = index;
  const bytes = Uint8Array.from(atob(game.reels[index].content), (character) => character.charCodeAt(0));
  const unpacked = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  if (load !== loads) return; // another round was chosen meanwhile
  reel = unpacked;
  element("player").dataset.round = game.reels[index].round;
  element("scrub").max = reel.frames.length - 1;
  drawTimeline();
  seek(0);
}

function seek(to) {
  position = Math.max(0, Math.min(reel.frames.length - 1, to));
  draw();
}

function setPlaying(on) {
  playing = on;
  element("play").textContent = on ? "Pause" : "Play";
}

function step(turns) {
  setPlaying(false);
  seek(Math.floor(position) + turns);
}

async function animate(time) {
  const seconds = Math.min((time - lastTime) / 1000, 0.25); // a hidden tab gets no frames, and must not leap on return
  lastTime = time;
  if (playing) {
    const next = element("round").selectedIndex + 1;
    if (position < reel.frames.length - 1) seek(position + seconds * element("speed").value);
    else if (next < game.reels.length) await showRound(next);
    else setPlaying(false);
  }
  requestAnimationFrame(animate);
}

await showRound(0);
element("play").onclick = () => setPlaying(!playing);
element("back").onclick = () => step(-1);
element("forward").onclick = () => step(1);
element("scrub").oninput = (event) => seek(Number(event.target.value));
element("round").onchange = (event) => showRound(event.target.selectedIndex);
document.onkeydown = (event) => {
  const action = {" ": () => setPlaying(!playing), ArrowLeft: () => step(-1), ArrowRight: () => step(1)}[event.key];
  if (!action || event.altKey || event.ctrlKey || event.metaKey || event.target.tagName === "SELECT") return;
  event.preventDefault();
  action();
};
requestAnimationFrame(animate);
