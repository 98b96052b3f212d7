// The report's script. Whatever comes from `data` goes into the page through textContent, never as markup.
"use strict";

const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const hex = (value, digits) => value.toString(16).padStart(digits, "0");

const HEAT = [0x101018, 0x24448c, 0x1f9e89, 0x9bd93c, 0xfde725, 0xf98e09, 0xe4322b, 0xffffff];
const OWNERS = {
  ".": ["free", 0x101018], r: ["refresh", 0x777777], d: ["disk", 0xffffff], a: ["audio", 0xe4322b],
  s: ["sprites", 0xe060e0], p: ["bitplanes", 0x3070e0], c: ["Copper", 0xfde725], b: ["Blitter", 0x1fb070],
  u: ["CPU", 0xc87830],
};
const ROWS_AROUND = 7;

function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

function addKey(parent, colour, text) {
  const key = add(parent, "span");
  key.className = "key";
  add(key, "i").style.background = "#" + hex(colour, 6);
  key.append(text);
}

function addRow(body, cells, onClick) {
  const row = add(body, "tr");
  cells.forEach(cell => add(row, "td", cell));
  row.onclick = onClick;
  return row;
}

/** A PNG as its size and a number for each pixel. */
async function load(source) {
  const image = new Image();
  await new Promise((resolve, reject) => Object.assign(image, { onload: resolve, onerror: reject, src: source }));
  const { width, height } = image;
  const context = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
  context.drawImage(image, 0, 0);
  const bytes = context.getImageData(0, 0, width, height).data;
  const values = new Uint32Array(width * height).map((_, n) => bytes[4 * n] << 16 | bytes[4 * n + 1] << 8 | bytes[4 * n + 2]);
  return { width, height, values };
}

function paint(canvas, { width, height }, colourAt) {
  Object.assign(canvas, { width, height });
  const image = new ImageData(width, height);
  const view = new DataView(image.data.buffer);
  for (let n = 0; n < width * height; n++) view.setUint32(4 * n, colourAt(n) << 8 | 255);
  canvas.getContext("2d").putImageData(image, 0, 0);
}

/** Shows `describe(x, y)` beside the pointer, and calls `pick(x, y)` on a click. */
function follow(element, { width, height }, describe, pick) {
  const hover = byId("hover");
  const at = event => {
    const box = element.getBoundingClientRect();
    const along = (offset, length, pixels) => Math.max(0, Math.min(pixels - 1, Math.floor(offset / length * pixels)));
    return [along(event.clientX - box.left, box.width, width), along(event.clientY - box.top, box.height, height)];
  };
  element.onmousemove = event => {
    Object.assign(hover, { textContent: describe(...at(event)), hidden: false });
    const below = event.clientY + 18 + hover.offsetHeight < innerHeight;
    hover.style.left = Math.max(0, Math.min(event.clientX + 14, innerWidth - hover.offsetWidth - 20)) + "px";
    hover.style.top = Math.max(0, below ? event.clientY + 18 : event.clientY - 10 - hover.offsetHeight) + "px";
  };
  element.onmouseleave = () => hover.hidden = true;
  element.onclick = event => pick?.(...at(event));
}

function describeBlit(blit) {
  const channel = (name, n) => blit.channels.includes(name)
    ? `${name} $${hex(blit.pointers[n], 6)}, modulo ${blit.modulos[n]}`
    : n < 3 && `${name} off, data $${hex(blit.data[n], 4)}`;
  const beam = ([line, clock]) => `line ${line} clock ${clock}`;
  return [
    `blit ${blit.id}: ${blit.mode}, D = ${blit.formula}`,
    blit.mode == "line" ? `${blit.height} dots, ${blit.dx} across and ${blit.dy} down` : `${blit.width} words by ${blit.height} rows`,
    `BLTCON0 $${hex(blit.bltcon0, 4)}, BLTCON1 $${hex(blit.bltcon1, 4)}, masks $${hex(blit.masks[0], 4)} $${hex(blit.masks[1], 4)}`,
    ...[..."ABCD"].map(channel),
    `from frame ${blit.frame} ${beam(blit.start)}` + (blit.end ? ` to frame ${blit.end_frame} ${beam(blit.end)}` : ""),
    blit.end && `${blit.slots} slots: ${blit.slots_used} used, ${blit.slots_lost} lost`,
    `started ${blit.started_by == "copper" ? "by the Copper " : ""}at ${blit.location}` + (blit.symbol ? ` <${blit.symbol}>` : "") + (blit.instruction ? `: ${blit.instruction}` : ""),
    blit.call && `in ${blit.call}` + (blit.caller ? `, called from ${blit.caller}` : ""),
  ].filter(Boolean).join("\n");
}

/** Sets up the slider, and returns a function that goes to a blit by its number. */
function showReplay(study, maps) {
  const { stages, stories, writers } = study;
  const slider = byId("slider");
  const start = new Uint32Array(maps.cell.values.reduce((a, b) => Math.max(a, b)) + 1);
  maps.cell.values.forEach((cell, n) => start[cell] = maps.start.values[n]);
  let marked = null;

  // Position 0 is before the first blit, and the last is the frame itself.
  function show() {
    const position = slider.valueAsNumber;
    const colours = start.slice();
    for (const [, changes] of stages.slice(0, position)) {
      for (let n = 0; n < changes.length; n += 3) colours.fill(changes[n + 2], changes[n] + 1, changes[n] + 1 + changes[n + 1]);
    }
    const blit = stages[position - 1]?.[0];
    const id = byId("marks").checked ? blit?.id ?? marked : null;
    const hasPart = stories.map(story => id != null && story[3].some(chain => chain.some(writer => writers[writer][0] === id)));
    const colourAt = position > stages.length ? n => maps.end.values[n] : n => colours[maps.cell.values[n]];
    paint(byId("replay"), maps.cell, n => hasPart[maps.story.values[n] - 1] ? 0xff00ff : colourAt(n));
    byId("blit").textContent = blit ? describeBlit(blit)
      : marked != null ? `Blit ${marked} is not in the frames that are replayed.`
      : position ? "The finished frame. Move the slider, or click a pixel." : "Before the first blit.";

    const first = Math.max(0, Math.min(position - 1 - ROWS_AROUND, stages.length - 1 - 2 * ROWS_AROUND));
    byId("blits").replaceChildren();
    for (const [it] of stages.slice(first, first + 2 * ROWS_AROUND + 1)) {
      const cells = [it.id, it.frame, it.mode, `${it.width}x${it.height}`, it.formula, it.location];
      addRow(byId("blits"), cells, () => goTo(it.id)).classList.toggle("chosen", it === blit);
    }
  }

  function goTo(id) {
    const index = stages.findIndex(([blit]) => blit.id === id);
    marked = index < 0 ? id : null;
    slider.value = index < 0 ? slider.max : index + 1;
    show();
  }

  slider.value = slider.max = stages.length + 1;
  slider.oninput = () => { marked = null; show(); };
  byId("marks").onchange = show;
  byId("frames").textContent = `${stages.length} blits of frames ${study.frames.join(" to ")}`;
  show();
  return goTo;
}

function showPixels(study, maps, goTo) {
  const { width } = maps.story;
  const storyAt = (x, y) => study.stories[maps.story.values[y * width + x] - 1];
  const describe = (x, y) => {
    const story = storyAt(x, y);
    if (!story) return `${x},${y}: the beam did not reach this row`;
    const [layer, index, drawnBy, chains] = story;
    const brief = ([id, text]) => id == null ? text : `blit ${id}`;
    const chain = (writers, n) => `${layer == "playfield" ? "plane" : "bit"} ${n + 1}: `
      + (writers.map(writer => brief(study.writers[writer])).join(" \u2190 ") || "not written");
    return [
      `${x},${y} #${hex(maps.end.values[y * width + x], 6)}: colour ${index} of the ${layer}, overdraw ${maps.overdraw.values[y * width + x]}`,
      drawnBy != null && "drawn by " + study.writers.find(([id]) => id === drawnBy)[1],
      ...chains.map(chain),
    ].filter(Boolean).join("\n");
  };
  document.querySelectorAll(".ours").forEach(view => follow(view, maps.story, describe, (x, y) => goTo(storyAt(x, y)?.[2])));

  paint(byId("overdraw"), maps.overdraw, n => HEAT[Math.min(maps.overdraw.values[n], HEAT.length - 1)]);
  HEAT.forEach((colour, count) => addKey(byId("overdraw-key"), colour, count + (count == HEAT.length - 1 ? " or more" : "")));
}

function showSlots(lines) {
  const size = { width: Math.max(1, ...lines.map(line => line.length)), height: Math.max(1, lines.length) };
  const owner = (x, y) => OWNERS[lines[y]?.[x] ?? "."];
  paint(byId("slots"), size, n => owner(n % size.width, Math.floor(n / size.width))[1]);
  follow(byId("slots"), size, (x, y) => `line ${y} clock ${x}: ${owner(x, y)[0]}`);
  const all = lines.join("");
  for (const [letter, [name, colour]] of Object.entries(OWNERS)) {
    addKey(byId("slots-key"), colour, `${name} ${all.split(letter).length - 1}`);
  }
}

async function main() {
  document.title = byId("title").textContent = data.title;
  byId("notes").textContent = data.notes.join("\n");
  for (const { caption, source, ours } of data.pictures) {
    const figure = add(byId("pictures"), "figure");
    add(figure, "figcaption", caption);
    Object.assign(add(figure, "img"), { src: source, alt: caption, className: ours && data.study ? "ours" : "" });
  }
  const study = data.study;
  if (!study) return;
  const maps = {};
  for (const [name, source] of Object.entries(study.maps)) maps[name] = await load(source);
  byId("study").hidden = false;
  const goTo = showReplay(study, maps);
  showPixels(study, maps, goTo);
  showSlots(study.slots);
  byId("blame").hidden = !study.suspects.length;
  for (const [id, text, differing, pixels] of study.suspects) {
    addRow(byId("suspects"), [differing, pixels, text], () => { byId("marks").checked = true; goTo(id); });
  }
}

/** Settles once the page is drawn. */
const ready = main();
