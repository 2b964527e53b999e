/* The depths of the posted and unexpected queues, under the lanes and on the same time axis. */
"use strict";

function sumOfAllRanks() {
  const latest = lanes.map(() => ({posted: 0, unexpected: 0}));
  let posted = 0, unexpected = 0;

  return [...depths].sort((a, b) => a.time - b.time).map(depth => {
    posted += depth.posted - latest[depth.rank].posted;
    unexpected += depth.unexpected - latest[depth.rank].unexpected;
    latest[depth.rank] = depth;
    return {time: depth.time, posted, unexpected};
  });
}

const depthsOfAllRanks = sumOfAllRanks();

/* For each column of pixels, the deepest that the queue was in it, so no spike is missed. */
function peaks(changes, queue) {
  const found = [];
  let next = firstWhere(changes, change => change.time > view.from);
  let depth = changes[next - 1]?.[queue] ?? 0;

  for (let x = 1; x <= view.width && timeAt(view.left + x - 1) < runEnd; x++) {
    const end = timeAt(view.left + x);
    let peak = depth;

    for (; next < changes.length && changes[next].time <= end; next++)
      peak = Math.max(peak, depth = changes[next][queue]);
    found.push(peak);
  }
  return found;
}

function drawQueues() {
  const pen = freshPen("queues"), changes = lanes[byId("queue-rank").value]?.depths ?? depthsOfAllRanks;
  const posted = peaks(changes, "posted"), unexpected = peaks(changes, "unexpected");
  const deepest = Math.max(1, ...posted, ...unexpected);
  const top = view.rem * .45, bottom = pen.canvas.clientHeight - top;
  const yOf = depth => bottom - depth / deepest * (bottom - top);

  drawGrid(pen);
  paint(pen, "grid", view.left, top, view.width, 1);
  write(pen, "quiet", numberText(deepest), view.left - 8, top, "right");
  write(pen, "quiet", "0", view.left - 8, bottom, "right");

  pen.beginPath();
  pen.moveTo(view.left, bottom);
  traceSteps(pen, unexpected.map(yOf));
  pen.lineTo(view.left + unexpected.length, bottom);
  pen.fillStyle = colour("unexpected");
  pen.fill();

  pen.beginPath();
  traceSteps(pen, posted.map(yOf));
  pen.strokeStyle = colour("posted");
  pen.lineWidth = 1.5;
  pen.stroke();
}

function traceSteps(pen, heights) {
  heights.forEach((y, x) => {
    if (y !== heights[x - 1]) pen.lineTo(view.left + x, y);
    if (y !== heights[x + 1]) pen.lineTo(view.left + x + 1, y);
  });
}
