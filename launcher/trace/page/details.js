/* The panel that tells of the selection. Each kind of thing gives a heading and what goes below. */
"use strict";

const MOST_LISTED = 6;

/* A fact whose value is missing is left out. */
function factList(facts) {
  return html("dl", {}, Object.entries(facts).filter(([, value]) => value)
    .map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
}

function listOf(heading, items, describe) {
  return items.length > 0 && [
    html("h3", {}, heading),
    html("ul", {}, items.slice(0, MOST_LISTED).map(item => html("li", {}, describe(item))),
         items.length > MOST_LISTED &&
           html("li", {class: "quiet"}, `and ${numberText(items.length - MOST_LISTED)} more`)),
  ];
}

const alarm = text => html("span", {class: "alarm"}, text);
const strong = text => html("b", {}, text);
const messageLink = message => linkTo(message, summaryOf(message));

function arrivalText(message) {
  if (message.unexpected) return [strong("unexpected"), ": no receive was posted for it yet"];
  return message.match !== NEVER && [strong("expected"), ": its receive was posted"];
}

function describeMessage(message) {
  const moments = MOMENTS.filter(moment => message[`${moment}Text`])
    .sort((a, b) => message[a] - message[b]);
  const timeText = time => (time < message.begin ? "−" : time > message.begin ? "+" : "") +
                           durationText(Math.abs(time - message.begin));
  const waiter = calls.find(call => call.latestMessage === message);

  return [
    routeText(message),
    factList({
      "size": [countText(message.bytes, "byte"), message.bytes >= 1e4 && ` (${bytesText(message.bytes)})`],
      "tag": message.tag >= 0 && String(message.tag),
      "part of": message.collective &&
        [linkTo(message.collective, message.collective.name), `, step ${message.step}`],
      "communicator": message.communicator,
      "transport": [message.transport, job.link && " (emulated link)"],
      "protocol": [strong(message.protocol), `, because ${message.reason}`],
      "arrived": arrivalText(message),
      "sent by": message.sentBy,
      "received by": message.receivedBy,
      "late sender": waiter && `rank ${message.to} waited ${durationText(waiter.lateSender)} for it`,
      "fate": message.lost ? alarm(message.fate) : message.fate,
    }),
    html("h3", {}, message.protocol === "rendezvous" ? "The handshake" : "Its journey"),
    handshakeDiagram(message, moments),
    html("ol", {class: "moments"}, moments.map((moment, i) => html(
      "li", {}, strong(i + 1),
      html("span", {}, `Rank ${rankAt(message, moment)} ${message[`${moment}Text`]}.`),
      html("span", {class: "quiet"}, timeText(message[moment]))))),
  ];
}

function describeCollective(collective) {
  const sent = collective.messages, bytes = sent.reduce((sum, message) => sum + message.bytes, 0);
  const entries = calls.filter(call => call.collective === collective);
  const last = entries.reduce((late, call) => call.begin > late.begin ? call : late, entries[0]);

  return [
    collective.name[0].toUpperCase() + collective.name.slice(1),
    factList({
      "algorithm": strong(collective.algorithm),
      "ranks": [collective.size, collective.root >= 0 && `, with root ${collective.root}`],
      "communicator": collective.communicator,
      "called by": collective.calledBy,
      "messages": sent.length === 0 ? "none"
        : `${numberText(sent.length)} in ${countText(most(sent, message => message.step), "step")}, ` +
          `${bytesText(bytes)} in all`,
      "took": sent.length > 0 && durationText(collective.end - collective.begin),
      "last to enter": last?.begin > collective.begin &&
        [linkTo(last, `rank ${last.rank}`), `, ${durationText(last.begin - collective.begin)} after the first`],
    }),
    sent.length > 0 && collectiveDiagram(collective),
  ];
}

function describeCall(call) {
  const within = time => call.begin <= time && time <= call.end;

  return [
    call.name,
    factList({
      "rank": `${call.rank}, on ${lanes[call.rank].host}`,
      "thread": lanes[call.rank].threads.length > 1 && String(call.thread),
      "line": call.line,
      "took": [durationText(call.duration), call.unfinished && alarm(", and never returned")],
      "calls": call.repeats > 1 && `${numberText(call.repeats)} in a row, in which nothing happened`,
      "collective": call.collective &&
        linkTo(call.collective, `${call.collective.name}, ${call.collective.algorithm}`),
      "late sender": call.lateSender > 0 &&
        [`${durationText(call.lateSender)}, until `,
         linkTo(call.latestMessage, `rank ${call.latestMessage.from} began to send`)],
      "late receiver": call.lateReceiver > 0 &&
        `${durationText(call.lateReceiver)}, until the receive was posted`,
    }),
    listOf("Sent during it", messages.filter(message => message.from === call.rank && within(message.send)),
           messageLink),
    listOf("Received during it",
           messages.filter(message => message.to === call.rank && within(message.received)), messageLink),
  ];
}

function describeMark(mark) {
  return [`Mark ${mark.level}`,
          factList({"rank": String(mark.rank), "made by": summaryOf(mark), "at": durationText(mark.time)})];
}

/* With nothing selected: what is worth selecting. */
function describeJob() {
  const waits = calls.filter(lateness).sort((a, b) => lateness(b) - lateness(a)).slice(0, MOST_LISTED - 1);
  const firstOfEach = new Map();

  for (const collective of collectives) {
    const key = `${collective.calledBy} ${collective.algorithm}`;
    if (!firstOfEach.has(key)) firstOfEach.set(key, collective);
  }
  return [
    "Where to look",
    html("p", {class: "quiet"}, "Click an arrow or a bar. Scroll to zoom, and drag to pan. ",
         "If the calls are too thin to see, squeeze the pauses."),
    listOf("Calls that never returned", calls.filter(call => call.unfinished),
           call => [linkTo(call, `Rank ${call.rank}`), ` in ${placeText(call)}`]),
    listOf("Receives that nothing matched", unmatched,
           receive => [`Rank ${receive.rank} wants a message ${receive.wanted}`,
                       html("div", {class: "quiet"}, receive.postedBy)]),
    listOf("Messages never received", messages.filter(message => message.lost), messageLink),
    listOf("The longest waits", waits, call => [
      linkTo(call, `Rank ${call.rank} waited ${durationText(lateness(call))}`),
      ` for a late ${call.lateSender > call.lateReceiver ? "sender" : "receiver"}`,
      html("div", {class: "quiet"}, placeText(call))]),
    listOf("Collectives", [...firstOfEach.values()], collective => [
      linkTo(collective, `${collective.name}, ${collective.algorithm}`),
      html("div", {class: "quiet"}, collective.calledBy)]),
  ];
}

function showDetails(item) {
  const describe = {messages: describeMessage, collectives: describeCollective, calls: describeCall,
                    marks: describeMark}[item?.type] ?? describeJob;
  const [heading, ...parts] = describe(item);

  byId("subject").textContent = heading;
  byId("details").replaceChildren(html("div", {}, parts));
  byId("details").scrollTop = 0;
}
