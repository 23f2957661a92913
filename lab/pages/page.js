// plotly's toolbar can upload a chart, and neither it nor plotly's legend takes the keyboard.
const CONFIG = {displayModeBar: false, showSendToCloud: false, plotlyServerURL: "", showTips: false};
const DASHES = {dash: "6 3", dot: "2 3"};

function asText(label) {
  return new DOMParser().parseFromString(label, "text/html").body.textContent;
}

function keyOf(chart, {data, layout}) {
  const key = Object.assign(document.createElement("div"), {className: "key"});
  const colours = layout.template.layout.colorway;
  data.forEach((trace, index) => {
    if (trace.name === undefined || trace.showlegend === false) return;
    const label = key.appendChild(document.createElement("label"));
    label.innerHTML = '<input type="checkbox"><svg width="20" height="10"><path d="M0 5H20"/></svg>';
    label.append(asText(trace.name));
    Object.assign(label.querySelector("path").style, {
      stroke: trace.line?.color ?? trace.marker?.color ?? colours[index % colours.length],
      strokeWidth: trace.type === "bar" ? 10 : 3,
      strokeDasharray: DASHES[trace.line?.dash] ?? "none",
    });
    const box = label.firstChild;
    box.checked = (trace.visible ?? true) === true;
    box.onchange = () => Plotly.restyle(chart, {visible: box.checked}, [index]);
  });
  return key;
}

for (const chart of document.querySelectorAll(".chart")) {
  const figure = JSON.parse(chart.closest("figure").querySelector("script").textContent);
  if (figure.layout.showlegend ?? figure.data.length > 1) chart.parentNode.before(keyOf(chart, figure));
  let drawnWidth = 0;
  new ResizeObserver(() => { // so a hidden chart costs nothing until it is chosen
    const width = chart.clientWidth;
    if (!width || width === drawnWidth) return;
    drawnWidth = width;
    Plotly.react(chart, figure.data, {...figure.layout, width, showlegend: false}, CONFIG);
  }).observe(chart);
}

for (const choice of document.querySelectorAll(".choice")) {
  choice.querySelector("select").onchange = ({target}) => {
    choice.querySelectorAll(":scope > section").forEach((section, index) => (section.hidden = index !== target.selectedIndex));
  };
}
