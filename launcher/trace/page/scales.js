/* A scale turns a time into a position along the axis, and back. On the real one they are the same.
 *
 * A small program makes calls of a microsecond between pauses of milliseconds, so no zoom shows
 * them all. The squeezed scale gives each stretch in which nothing begins or ends the logarithm of
 * its length. Order is kept on all lanes at once, so no arrow ever points backwards. */
"use strict";

const UNSQUEEZED_NANOSECONDS = 1000; /* a stretch much shorter than this keeps its length */

/* Follows the line through the points (xs[i], ys[i]), which goes on with slope 1 past its ends. */
function interpolate(xs, ys, x) {
  const next = firstWhere(xs, other => other > x), last = Math.max(next - 1, 0);
  const slope = next > 0 && next < xs.length ? (ys[next] - ys[last]) / (xs[next] - xs[last]) : 1;

  return ys[last] + (x - xs[last]) * slope;
}

function makeSqueezedScale() {
  const times = Float64Array.from(
    [0, runEnd, ...[...calls, ...messages].flatMap(item => [item.begin, item.end])]).sort();
  const positions = new Float64Array(times.length);

  for (let i = 1; i < times.length; i++)
    positions[i] = positions[i - 1] +
      UNSQUEEZED_NANOSECONDS * Math.log1p((times[i] - times[i - 1]) / UNSQUEEZED_NANOSECONDS);
  return {positionOf: time => interpolate(times, positions, time),
          timeOf: position => interpolate(positions, times, position)};
}

const realScale = {positionOf: time => time, timeOf: position => position};
let madeSqueezedScale = null;
const squeezedScale = () => madeSqueezedScale ??= makeSqueezedScale();
