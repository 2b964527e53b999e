/* The mouse and the keys, and the start of the page. */
"use strict";

const canvas = byId("lanes"), scroller = byId("scroller"), tip = byId("tip");
const beginOf = item => item.begin ?? item.time, endOf = item => item.end ?? item.time;

function zoomToSelection() {
  const item = view.selected;

  if (item) look(beginOf(item), endOf(item), .25);
}

/* For a selection that was not made on the canvas, and may be far away or too small to see. */
function reveal(item) {
  const top = (item.rank ?? item.from ?? Math.max(item.root, 0)) * view.laneHeight;
  const left = xOf(beginOf(item)), right = xOf(endOf(item));

  if (left < view.left || right > view.left + view.width || right - left < view.width / 100)
    zoomToSelection();
  if (top < view.top || top + view.laneHeight > view.top + scroller.clientHeight)
    scroller.scrollTop = top - scroller.clientHeight / 2;
}

function show(item) {
  view.selected = item;
  byId("show").disabled = !item;
  showDetails(item);
  redraw();
}

function followAddress() {
  const [, type, number] = /^#(messages|collectives|calls|marks)\/(\d+)$/.exec(location.hash) ?? [];
  const item = {messages, collectives, calls, marks}[type]?.[number] ?? null;

  if (item === view.selected) return;
  show(item);
  if (item) reveal(item);
}

const goTo = item => location.hash = item ? addressOf(item) : "";

/* From the selection, or else from the left edge of the view. */
function step(direction) {
  const current = view.selected?.collective ?? view.selected, at = story.indexOf(current);
  const next = firstWhere(story, item => item.begin >= (current ? beginOf(current) : view.from));
  const item = story[at >= 0 ? at + direction : next - (direction < 0)];

  if (item) goTo(item);
}

const itemAt = ({offsetX: x, offsetY: y}) => messageAt(x, y) ?? barAt(x, y);

function showTip(event, item) {
  canvas.classList.toggle("pointing", Boolean(item));
  tip.hidden = !item;
  if (!item) return;
  tip.textContent = summaryOf(item);
  tip.style.left = `${event.clientX + 12}px`;
  tip.style.top = `${event.clientY + 16}px`;
}

let drag = null;

canvas.onpointerdown = event => {
  drag = {x: event.clientX, y: event.clientY, start: view.start, top: scroller.scrollTop, moved: false};
  canvas.setPointerCapture(event.pointerId);
};

canvas.onpointermove = event => {
  showTip(event, !drag && itemAt(event));
  if (!drag || !(drag.moved ||= Math.hypot(event.clientX - drag.x, event.clientY - drag.y) > 4)) return;
  setView(drag.start - (event.clientX - drag.x) / view.width * view.span, view.span);
  scroller.scrollTop = drag.top - (event.clientY - drag.y);
};

/* A click on the bar of a collective selects all of it. */
canvas.onpointerup = event => {
  if (drag && !drag.moved) {
    const item = itemAt(event) ?? null;

    show(item?.type === "calls" && item.collective ? item.collective : item);
    goTo(view.selected);
  }
  drag = null;
};

canvas.onpointercancel = () => drag = null;
canvas.onpointerleave = event => showTip(event, null);
canvas.ondblclick = zoomToSelection;

/* Over the ranks' names, the wheel scrolls through the lanes as usual. */
canvas.addEventListener("wheel", event => {
  const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40;

  if (event.offsetX < view.left) return;
  event.preventDefault();
  showTip(event, null);
  zoom(Math.exp(-event.deltaY * pixels / 300), event.offsetX);
  pan(event.deltaX * pixels);
}, {passive: false});

const ACTIONS = [
  {button: "zoom-in", keys: ["+", "="], act: () => zoom(2)},
  {button: "zoom-out", keys: ["-"], act: () => zoom(1 / 2)},
  {button: "fit", keys: ["0"], act: fit},
  {button: "show", keys: ["z"], act: zoomToSelection},
  {button: "next", keys: ["n", "PageDown"], act: () => step(1)},
  {button: "previous", keys: ["p", "PageUp"], act: () => step(-1)},
  {keys: ["ArrowLeft"], act: () => pan(-view.width / 5)},
  {keys: ["ArrowRight"], act: () => pan(view.width / 5)},
  {keys: ["s"], act: () => setSqueezed(!byId("squeeze").checked)},
  {keys: ["Escape"], act: () => goTo(null)},
];

for (const {button, act} of ACTIONS)
  if (button) byId(button).onclick = act;

onkeydown = event => {
  const action = ACTIONS.find(({keys}) => keys.includes(event.key));

  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target.tagName === "SELECT")
    return;
  event.preventDefault();
  action.act();
};

onhashchange = followAddress;
onresize = scroller.onscroll = byId("queue-rank").onchange = redraw;
byId("squeeze").onchange = event => setSqueezed(event.target.checked);
byId("measure").onchange = showMatrix;

showHeader();
showMatrix();
showTimes();
showPlaces();
measureScreen();
fit();
show(null);
followAddress();
