// The controls, and the address that keeps one's place.

const CLICK_PIXELS = 16, ADDRESS_DELAY_MS = 250;
let wanted = {about: game.rounds[0], turn: 0}; // runs ahead of `view` while a round is being unpacked
let playing = false, lastTime = 0, unplayed = 0, addressTimer = 0, lastEvent = null, loading = null;
let target = Object.keys(game.history).map(Number).find((id) => id !== view.focus);

function draw() {
  const {round, turn, picked} = view, aims = round.aimsAt(turn, view.focus);
  drawField();
  fillTanks();
  fillStatus();
  if (game.guns.length) {
    if (picked?.bullet.shot) fillGunsForShot(picked);
    else fillGunsForTurn(aims);
    drawRates((target = picked?.bullet.shot?.target ?? (playing ? target : aims?.target) ?? target), pauseAt);
  }
  moveCursor(element("timeline"), (turn - round.turns[0]) / Math.max(round.turns.at(-1) - round.turns[0], 1));
  element("scrub").value = view.index;
  setText(element("turn"), `turn ${turn} of ${round.turns.at(-1)}`);
  addressTimer ||= setTimeout(saveAddress, ADDRESS_DELAY_MS); // browsers limit how often it may change
}

function saveAddress() {
  const place = {round: view.round.about.number, turn: view.turn};
  if (view.focus !== game.tanks[0].id) place.tank = view.focus;
  if (view.picked) place.bullet = view.picked.bullet.id;
  history.replaceState(null, "", `#${new URLSearchParams(place)}`);
  addressTimer = 0;
}

function readAddress() {
  const asked = new URLSearchParams(location.hash.slice(1)), number = (name) => Number(asked.get(name) ?? NaN);
  clearTimeout(addressTimer);
  addressTimer = 0;
  follow(tanks.has(number("tank")) ? number("tank") : view.focus);
  return pauseAt(game.rounds.find((about) => about.number === number("round")) ?? game.rounds[0], number("turn") || 0, number("bullet"));
}

/** Without a `bulletId`, the picked bullet stays picked within its round. */
async function goTo(about, turn, bulletId) {
  const request = (wanted = {about, turn});
  if (about !== view.round?.about) {
    if (loading?.about !== about) loading = {about, round: Round.load(about)};
    const round = await loading.round;
    if (request !== wanted) return;
    Object.assign(view, {round, picked: null});
    element("round").selectedIndex = game.rounds.indexOf(about);
    element("player").dataset.round = about.number;
    element("scrub").max = round.turns.length - 1;
    drawTimeline(pauseAt, goToEvent);
    explain();
  }
  view.index = view.round.indexOf(turn);
  wanted.turn = view.turn = view.round.turns[view.index];
  if (bulletId !== undefined) pick(view.round.bullets.find(({id}) => id === bulletId));
  else draw();
}

function pauseAt(...place) {
  setPlaying(false);
  lastEvent = null;
  setText(element("place"), "");
  return goTo(...place);
}

/** On into the next round, or back into the last. */
function advance(turns, go) {
  if (wanted.about !== view.round.about) return;
  const {round, index} = view, last = round.turns.length - 1;
  const neighbour = index === (turns > 0 ? last : 0) && game.rounds[game.rounds.indexOf(round.about) + Math.sign(turns)];
  if (neighbour) go(neighbour, turns > 0 ? 0 : neighbour.turns);
  else go(round.about, round.turns[Math.max(0, Math.min(last, index + turns))]);
}

function goToEvent(kind, event) {
  const events = eventsOf(kind);
  pauseAt(event.round, event.turn, event.bullet);
  lastEvent = event;
  element("kind").value = kind;
  setText(element("place"), `${events.indexOf(event) + 1} of ${events.length}`);
}

/** To the next (1) or previous (-1) event of the chosen kind, and round again after the last. */
function jump(way) {
  const kind = element("kind").value, events = way > 0 ? eventsOf(kind) : eventsOf(kind).reverse();
  const isAhead = ({round, turn}) => way * (round.number - wanted.about.number || turn - wanted.turn) > 0;
  const event = (events.includes(lastEvent) ? events[events.indexOf(lastEvent) + 1] : events.find(isAhead)) ?? events[0];
  if (event) goToEvent(kind, event);
}

function pick(bullet) {
  view.picked = bullet ? examine(bullet) : null;
  explain();
  draw();
}

function pickNextBullet() {
  const flying = view.round.flying(view.turn);
  setPlaying(false);
  pick(flying[(flying.indexOf(view.picked?.bullet) + 1) % flying.length]);
}

function follow(id) {
  view.focus = id;
  const list = element("kind"), chosen = list.value, counts = [...KINDS.keys()].map((kind) => eventsOf(kind).length);
  list.replaceChildren(...[...KINDS].map(([kind, {long}], at) => new Option(`${long ?? kind} (${counts[at]})`, kind)));
  list.value = chosen || [...KINDS.keys()][Math.max(counts.findIndex(Boolean), 0)];
  list.onchange = () => {
    element("next").disabled = element("previous").disabled = !counts[list.selectedIndex];
    setText(element("place"), "");
  };
  list.onchange();
  fillRounds();
  if (view.round) drawTimeline(pauseAt, goToEvent);
}

const isAtTheEnd = () => wanted.about === game.rounds.at(-1) && wanted.turn >= wanted.about.turns;

function setPlaying(on) {
  playing = on;
  setText(element("play"), on ? "Pause" : "Play");
}

function playOrPause() {
  const on = !playing;
  if (on && isAtTheEnd()) goTo(game.rounds[0], 0);
  lastEvent = null;
  setPlaying(on);
}

function animate(time) {
  const seconds = Math.min((time - lastTime) / 1000, 0.25); // a hidden tab gets no frames, and must not leap on return
  lastTime = time;
  unplayed = playing ? unplayed + seconds * element("speed").value : 0;
  if (unplayed >= 1) {
    advance(Math.floor(unplayed), goTo);
    unplayed %= 1;
    if (isAtTheEnd()) setPlaying(false);
  }
  requestAnimationFrame(animate);
}

function toggle(set, member) {
  if (!set.delete(member)) set.add(member);
  explain();
  draw();
}

fitField();
await readAddress();
const firingGun = Object.values(view.round.decisions).map(([, gun]) => game.guns.indexOf(gun)).findLast((gun) => gun >= 0);
if (game.guns.length) toggle(view.chosenGuns, firingGun ?? 0);

element("play").onclick = playOrPause;
element("back").onclick = () => advance(-1, pauseAt);
element("forward").onclick = () => advance(1, pauseAt);
element("previous").onclick = () => jump(-1);
element("next").onclick = () => jump(1);
element("close").onclick = () => pick(null);
element("scrub").oninput = (event) => pauseAt(view.round.about, view.round.turns[event.target.value]);
element("round").onchange = (event) => ((lastEvent = null), goTo(game.rounds[event.target.selectedIndex], 0));
element("rounds").onclick = (event) => event.target.href && field.scrollIntoView();
tankRows.forEach((row, at) => (row.onclick = () => (follow(game.tanks[at].id), draw())));
gunRows.forEach((row, gun) => (row.onclick = () => toggle(view.chosenGuns, gun)));
for (const button of element("shown").children) {
  button.onclick = () => {
    toggle(view.hidden, button.dataset.part);
    button.ariaPressed = String(!view.hidden.has(button.dataset.part));
  };
}
field.onclick = (event) => {
  const gap = (bullet) => distanceTo(placeOfClick(event), along(bullet, bullet.direction, radiusAt(bullet, view.turn)));
  const nearest = least(view.round.flying(view.turn), gap);
  pick(nearest && gap(nearest) * scale <= CLICK_PIXELS ? nearest : null);
};
// These keys work wherever the focus is. A list keeps its up and down keys, and Enter presses a button.
document.onkeydown = document.onkeyup = (event) => {
  const stride = event.shiftKey ? 10 : 1;
  const action = new Map([
    [" ", playOrPause],
    ["arrowleft", () => advance(-stride, pauseAt)],
    ["arrowright", () => advance(stride, pauseAt)],
    ["n", () => jump(1)],
    ["p", () => jump(-1)],
    ["b", pickNextBullet],
    ["escape", () => pick(null)],
  ]).get(event.key.toLowerCase());
  if (!action || event.altKey || event.ctrlKey || event.metaKey || event.target.matches(".table[tabindex]")) return;
  event.preventDefault();
  if (event.type === "keydown") action();
};
window.onhashchange = readAddress;
const refit = () => (fitField(), draw());
new ResizeObserver(refit).observe(field);
matchMedia("(prefers-color-scheme: dark)").onchange = refit;
requestAnimationFrame(animate);
