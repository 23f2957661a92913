// The round's energy and events, and the guns' hit rates over the game, each with a cursor.

const mine = (kind) => (event) => event.kind === kind && event.tank === view.focus;
const KINDS = new Map([
  ["hits taken", {is: mine("hit"), colour: () => "var(--danger)"}],
  ["hits given", {is: ({kind, other}) => kind === "hit" && other === view.focus, colour: () => "var(--good)"}],
  ["shots", {is: mine("shot"), colour: ({tank}) => colourOf(tank)}],
  ["shot down", {is: mine("met"), colour: () => "var(--good)", long: "bullets shot down"}],
  ["wall hits", {is: mine("wall"), colour: () => "var(--ink)"}],
  ["collisions", {is: mine("collision"), colour: () => "var(--ink)"}],
  ["skipped turns", {is: mine("skipped"), colour: () => "var(--danger)"}],
  ["deaths", {is: ({kind}) => kind === "death", colour: ({tank}) => colourOf(tank)}],
]);
if (game.me === null) KINDS.delete("skipped turns"); // a server tells only the bot

const eventsOf = (kind) => game.rounds.flatMap(({events}) => events.filter(KINDS.get(kind).is));
const turnsBefore = new Map();
const gameTurns = game.rounds.reduce((sum, {number, turns}) => (turnsBefore.set(number, sum), sum + turns), 0);

function svg(parent, tag, attributes, text = "") {
  const node = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

function html(parent, tag, properties = {}) {
  return Object.assign(parent.appendChild(document.createElement(tag)), properties);
}

/** A chart whose y points up. Its `labels` stand beside it from top to bottom. */
function addLane(parent, labels, [left, right], top, onPoint) {
  const axis = html(parent, "span", {className: "axis"});
  for (const textContent of labels) html(axis, "span", {textContent});
  const lane = svg(parent, "svg", {viewBox: `${left} ${-top} ${Math.max(right - left, 1)} ${top}`, preserveAspectRatio: "none", "aria-hidden": true});
  const point = ({clientX, buttons, type}) => {
    const box = lane.getBoundingClientRect(), unitsPerPixel = (right - left) / box.width;
    if (buttons) onPoint(left + (clientX - box.left) * unitsPerPixel, type === "pointerdown" ? 5 * unitsPerPixel : 0);
  };
  lane.onpointerdown = lane.onpointermove = point;
  return lane;
}

const addCursor = (parent) => html(html(parent, "div", {className: "cursor"}), "i");
const moveCursor = (parent, share) => (parent.querySelector(".cursor i").style.transform = `translateX(calc(${100 * share}% - ${1.5 * share}px))`);
const addPath = (lane, d, colour, width) => svg(lane, "path", {d, style: `stroke: ${colour}; stroke-width: ${width}`});

function drawTimeline(goTo, goToEvent) {
  const {round} = view, timeline = element("timeline"), span = [round.turns[0], round.turns.at(-1)];
  const seek = (turn) => goTo(round.about, Math.round(turn));
  timeline.replaceChildren();
  const energies = game.tanks.map(({id}) => round.turns.flatMap((turn) => round.tankAt(id, turn) ?? []));
  const top = Math.ceil(energies.flat().reduce((most, {energy}) => Math.max(most, energy), 100) / 10) * 10;
  const chart = addLane(timeline, [top, "energy", 0], span, top, seek);
  chart.setAttribute("class", "tall");
  energies.forEach((track, at) => {
    const changes = track.filter(({energy}, index) => energy !== track[index - 1]?.energy || index === track.length - 1);
    const steps = changes.map(({turn, energy}, index) => (index ? `H${turn}V${-Math.max(energy, 0)}` : `M${turn} ${-energy}`));
    addPath(chart, steps.join(""), game.tanks[at].colour, game.tanks[at].id === view.focus ? 2.2 : 1.3);
  });
  for (const [name, {is, colour}] of KINDS) {
    if (!game.rounds.some(({events}) => events.some(is))) continue;
    const events = round.about.events.filter(is);
    const lane = addLane(timeline, [name], span, 1, (turn, reach) => {
      const nearest = least(events, (event) => Math.abs(event.turn - turn));
      return nearest && Math.abs(nearest.turn - turn) < reach ? goToEvent(name, nearest) : seek(turn);
    });
    lane.dataset.kind = name;
    for (const event of events) addPath(lane, `M${event.turn} -0.1V-0.9`, colour(event), name === "shots" ? 1.5 : 3);
  }
  addCursor(timeline);
}

let ratesShown = "";

function drawRates(target, goTo) {
  const lanes = element("rate-lanes"), history = game.history[target] ?? [];
  if (ratesShown !== (ratesShown = `${target} ${[...view.chosenGuns]}`)) {
    lanes.replaceChildren();
    element("target").textContent = target === undefined ? "nobody" : nameOf(Number(target));
    const settled = history.slice(Math.floor(history.length / 7)); // the first few samples swing widely
    const top = Math.ceil(Math.max(10, ...settled.flatMap(([, , rates]) => rates)) / 10) * 10;
    const chart = addLane(lanes, [`${top}%`, "hit rate", "0%"], [0, gameTurns], top, (turns) => {
      const about = game.rounds.findLast(({number}) => turnsBefore.get(number) <= turns) ?? game.rounds[0];
      goTo(about, Math.round(turns - turnsBefore.get(about.number)));
    });
    chart.id = "rates";
    addPath(chart, [...turnsBefore.values()].map((turns) => `M${turns} 0V${-top}`).join(""), "var(--grid)", 1);
    eachGun(game.guns, (name, chosen, gun) => {
      const points = history.map(([number, turn, rates], at) => `${at ? "L" : "M"}${turnsBefore.get(number) + turn} ${-rates[gun]}`);
      svg(addPath(chart, points.join(""), chosen ? "var(--gun)" : "var(--rule)", chosen ? 2.5 : 1), "title", {}, name);
    });
    addCursor(lanes);
  }
  moveCursor(lanes, (turnsBefore.get(view.round.about.number) + view.turn) / gameTurns);
}
