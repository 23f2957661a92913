// The tables beside the arena: the tanks, what the bot decided, and the guns.

const decisionWords = new Map(game.decisions);
const signed = (value, digits = 1) => (Number(value.toFixed(digits)) > 0 ? "+" : "") + (Number(value.toFixed(digits)) + 0).toFixed(digits);

/** Its first cell is a button, which can be pressed in. */
function addRow(table, name, cells) {
  const row = element(table).insertRow();
  html(row.insertCell(), "button", {textContent: name, title: name, ariaPressed: "false"});
  for (let cell = 0; cell < cells; cell++) row.insertCell();
  return row;
}

function setRow(row, pressed, ...texts) {
  row.querySelector("button").ariaPressed = String(pressed);
  texts.forEach((text, at) => setText(row.cells[at + 1], text));
}

function setText(node, text) {
  if (node.textContent !== String(text)) node.textContent = text;
}

const tankRows = game.tanks.map(({name, colour}) => {
  const row = addRow("tanks", name, 2);
  row.style.setProperty("--colour", colour);
  return row;
});
const gunRows = game.guns.map((name) => addRow("guns", name, 3));

function fillTanks() {
  const {round, turn, index} = view;
  game.tanks.forEach(({id}, at) => {
    const tank = round.tankBy(id, index), age = tank && turn - tank.turn, isDead = round.isDead(id, turn);
    const state = isDead ? "dead" : !tank ? "not seen yet" : age ? `unseen for ${age}` : "";
    setRow(tankRows[at], id === view.focus, state, tank && !isDead ? tank.energy.toFixed(1) : "-");
  });
}

/** The gun, power, angle and confidence of the real shot that this turn's decision is about. */
function shotAt(turn) {
  const [decision, ...shot] = view.round.decisions[turn] ?? [];
  return ["fired", "gate"].includes(decision) ? view.round.decisions[turn - 1]?.slice(1) ?? [] : shot;
}

function fillStatus() {
  const {round, turn} = view, [decision] = round.decisions[turn] ?? [], [gun, power, , confidence] = shotAt(turn);
  const lines = [];
  if (decision) lines.push(`Gun: ${decisionWords.get(decision) ?? decision}${gun ? `; ${gun} at power ${power}, confidence ${confidence}` : ""}`);
  const state = round.movement?.turns[turn]?.[2];
  if (state) lines.unshift(`Movement: ${state}; the shield is ${state === "shielding" ? "up" : "down"}`);
  if (round.movement?.differs.includes(turn)) lines.push("The replay chose another move here than the bot did.");
  setText(element("status"), lines.join("\n"));
}

function fillGunsForTurn(aims) {
  const rates = aims && view.round.ratesAt(view.turn, aims.target);
  setText(element("power"), aims ? `gun, power ${aims.power}` : "gun");
  setText(element("aimed-at"), aims ? `Aims at ${nameOf(aims.target)} in turn ${aims.turn}` : "No aims in this turn");
  setText(element("outcome"), "hit %");
  gunRows.forEach((row, gun) => {
    const lead = aims?.leads[gun], text = lead === null ? "benched" : lead === undefined ? "" : `${signed(lead / 10)}°`;
    setRow(row, view.chosenGuns.has(gun), text, aims?.confidences[gun] || "", rates?.[gun].toFixed(1) ?? "");
    row.className = view.focus === game.me && game.guns[gun] === shotAt(view.turn)[0] ? "firing" : "";
  });
}

function fillGunsForShot({bullet, sight, verdict, firedBy}) {
  setText(element("power"), `gun, power ${bullet.power}`);
  setText(element("aimed-at"), `Aims at ${nameOf(bullet.shot.target)} for the shot above`);
  setText(element("outcome"), "this shot");
  gunRows.forEach((row, gun) => {
    const angle = bullet.shot.angles[gun], outcome = angle === null ? "" : verdict(angle);
    setRow(row, view.chosenGuns.has(gun), angle === null ? "benched" : `${signed(relative(angle - sight))}°`, bullet.shot.confidences[gun] || "", outcome);
    row.className = `${outcome === "hit" ? "hit" : ""} ${game.guns[gun] === firedBy ? "firing" : ""}`;
  });
}

function fillRounds() {
  game.rounds.forEach(({events}, at) => {
    const {cells} = element("rounds").tBodies[0].rows[at];
    ["hits given", "hits taken"].forEach((kind, cell) => setText(cells[3 + cell], events.filter(KINDS.get(kind).is).length));
  });
}
