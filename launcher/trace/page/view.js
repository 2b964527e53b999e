/* What is on the screen: a stretch of time, a stretch of lanes, and a selection. Whatever changes
 * them calls redraw, and the canvases are painted afresh on the next frame. */
"use strict";

const SHORTEST_SPAN = 200;
const view = {from: 0, to: 1, selected: null, rem: 16, left: 0, width: 1, laneHeight: 1, top: 0};

const rootStyle = getComputedStyle(document.documentElement);
const colours = {};
const colour = name => colours[name] ??= rootStyle.getPropertyValue(`--${name}`);
const clamp = (value, least, greatest) => Math.max(least, Math.min(value, greatest));

const span = () => view.to - view.from;
const xOf = time => view.left + (time - view.from) / span() * view.width;
const timeAt = x => view.from + (x - view.left) / view.width * span();
const laneTop = rank => rank * view.laneHeight - view.top;

/* A lane has a row for each thread. The room between lanes is for the arrows. */
function rowOf(rank, thread) {
  const count = lanes[rank].threads.length;
  const all = Math.min(view.laneHeight * .62, view.rem * 2.2 * count), height = all / count;
  const top = laneTop(rank) + (view.laneHeight - all) / 2 + Math.min(thread, count - 1) * height;

  return {top, height, middle: top + height / 2};
}

function look(from, to) {
  const margin = runEnd * .05 + SHORTEST_SPAN;
  const length = clamp(to - from, SHORTEST_SPAN, runEnd + 2 * margin);

  view.from = clamp(from, -margin, runEnd + margin - length);
  view.to = view.from + length;
  redraw();
}

/* The time `fixed` stays where it is on the screen. */
function zoom(factor, fixed = (view.from + view.to) / 2) {
  const length = Math.max(span() / factor, SHORTEST_SPAN);
  const from = fixed - (fixed - view.from) / span() * length;

  look(from, from + length);
}

const pan = time => look(view.from + time, view.to + time);
const lookAround = (from, to, share) => look(from - (to - from) * share, to + (to - from) * share);

/* From the first call to the last thing that happened. Starting up, and the wait before a deadlock
 * is noticed, can each be a thousand times longer than that. */
function fit() {
  let from = Infinity, to = 0;

  for (const call of calls) {
    if (!isStartOrEnd(call)) from = Math.min(from, call.begin);
    to = Math.max(to, call.unfinished || isStartOrEnd(call) ? call.begin : call.end);
  }
  to = Math.max(to, most(messages, message => message.end));
  if (from < to) look(from - (to - from) * .02, to + (to - from) * (job.ending ? .3 : .02));
  else look(0, runEnd);
}

function measureScreen() {
  const scroller = byId("scroller");

  view.rem = parseFloat(rootStyle.fontSize);
  view.laneHeight = clamp(scroller.clientHeight / lanes.length, view.rem * 1.1, view.rem * 12);
  byId("all-lanes").style.height = `${Math.floor(view.laneHeight * lanes.length)}px`;
  byId("lanes").style.height = `${scroller.clientHeight}px`;
  view.left = view.rem * (lanes.length > 100 ? 5.2 : 4.6);
  view.width = scroller.clientWidth - view.left;
  view.top = scroller.scrollTop;
}

/* A blank canvas, on which a unit is a CSS pixel. */
function freshPen(id) {
  const canvas = byId(id), pen = canvas.getContext("2d");

  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `${view.rem * .85}px ${rootStyle.fontFamily}`;
  pen.textBaseline = "middle";
  return pen;
}

function paint(pen, name, x, y, width, height) {
  pen.fillStyle = colour(name);
  pen.fillRect(x, y, width, height);
}

function write(pen, name, text, x, y, align = "left") {
  pen.fillStyle = colour(name);
  pen.textAlign = align;
  pen.fillText(text, x, y);
}

/* Round times, as close as their labels allow. */
function ticks() {
  const least = span() / view.width * view.rem * 7.5, power = 10 ** Math.floor(Math.log10(least));
  const step = [1, 2, 5, 10].map(digit => digit * power).find(step => step >= least);
  const [size, unit] = unitFor(view.to);
  const decimals = Math.max(0, Math.ceil(Math.log10(size / step) - 1e-9));
  const found = [];

  for (let time = Math.max(0, Math.ceil(view.from / step)) * step; time < view.to; time += step)
    found.push({x: Math.round(xOf(time)), text: `${(time / size).toFixed(decimals)} ${unit}`});
  return found;
}

function drawGrid(pen) {
  for (const {x} of ticks()) paint(pen, "grid", x, 0, 1, pen.canvas.clientHeight);
}

function drawAxis() {
  const pen = freshPen("axis");

  drawGrid(pen);
  for (const {x, text} of ticks())
    if (x + pen.measureText(text).width + 4 < view.left + view.width)
      write(pen, "quiet", text, x + 4, view.rem * .7);
}

function draw() {
  measureScreen();
  drawAxis();
  drawLanes();
  drawQueues();
}

let frame = null;

function redraw() {
  frame ??= requestAnimationFrame(() => {
    frame = null;
    draw();
  });
}
