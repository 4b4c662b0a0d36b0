// Draws the frames that Python computed. No statistics happen here.
// In a notebook a figure without sliders stays a picture. The book asks for those as well.
document.querySelectorAll(document.currentScript?.dataset.draw ?? ".sig-explorer").forEach((root) => {
  const source = root.querySelector("script");
  if (!source || root.dataset.live) return;
  root.dataset.live = "true";
  const { sliders, frames, parts } = JSON.parse(source.textContent);
  const plot = root.querySelector(".sig-plot");
  const readout = root.querySelector(".sig-readout");
  // One for each colour, as in the still picture.
  const CIRCLE = "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0";
  const SHAPES = [
    CIRCLE, "m-4 -4h8v8h-8z", "m0 -6l6 6l-6 6l-6 -6z", "m0 -6l5.5 10h-11z", "m0 6l5.5 -10h-11z",
    "m-2 -5h4v3h3v4h-3v3h-4v-3h-3v-4h3z", CIRCLE,
  ];

  const add = (parent, tag, attributes = {}, text = "") => {
    const node = tag === "svg" || parent instanceof SVGElement
      ? document.createElementNS("http://www.w3.org/2000/svg", tag)
      : document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.textContent = text;
    return parent.appendChild(node);
  };

  const LINE = 15;
  const ruler = document.createElement("canvas").getContext("2d");
  const measure = (text = "") => ruler.measureText(text).width;
  const mostLines = (texts) => Math.max(1, ...texts.map((lines) => lines.length));
  const wrap = (text, room) => text.split(" ").filter(Boolean).reduce((lines, word) => {
    const joined = `${lines.at(-1)} ${word}`;
    const fits = lines.length && measure(joined) <= room;
    return fits ? [...lines.slice(0, -1), joined] : [...lines, word];
  }, []);

  const scale = ({ limits, log }, from, to) => {
    const warp = log ? Math.log : Number;
    const [low, high] = limits.map((end) => warp(end));
    // Zero on a log axis is infinitely far away, which a path cannot say.
    const share = (value) => Math.max(-100, Math.min(100, (warp(value) - low) / (high - low)));
    return (value) => from + share(value) * (to - from);
  };

  const drawSeries = (svg, series, X, Y) => {
    const { kind, x, y, colour = "currentColor" } = series;
    const points = y.map((height, i) => `${X(x[i])} ${Y(height)}`);
    const width = kind === "rule" ? 1.3 : 2.5;
    const stroke = (d) => add(svg, "path", {
      d, fill: "none", stroke: colour, "stroke-width": width,
      "stroke-dasharray": series.dash.map((length) => length * width).join(" "),
    });
    const fill = (d, opacity) => add(svg, "path", { d, fill: colour, "fill-opacity": opacity });
    const dot = (point) => `M${point}${SHAPES[series.shape]}`;
    const bar = (at, i) =>
      `M${X(at - series.width / 2)} ${Y(0)}V${Y(y[i])}H${X(at + series.width / 2)}V${Y(0)}z`;
    if (kind === "rule") stroke(x.length ? `M${X(x[0])} 0V2000` : `M0 ${Y(y[0])}H2000`);
    if (kind === "line" && points.length) stroke(`M${points.join("L")}`);
    if (kind === "band" && points.length) fill(`M${points.join("L")}z`, 0.3);
    if (kind === "bars") fill(x.map(bar).join(""), 1);
    // The outline keeps a dot visible on a line of its own colour.
    if (kind === "dots") fill(points.map(dot).join(""), 1).setAttribute("stroke", "currentColor");
    if (kind === "ranges") {
      stroke(points.map((point, i) => (i % 3 ? "L" : "M") + point).join(""));
      fill(points.filter((_, i) => i % 3 === 1).map(dot).join(""), 1);
    }
  };

  const drawLegend = (allSeries) => {
    const legend = add(plot, "div", { class: "sig-legend" });
    const samples = {
      rule: { x: [], y: [6] }, dots: { x: [11], y: [6] }, bars: { x: [11], y: [12], width: 16 },
      line: { x: [0, 22], y: [6, 6] }, ranges: { x: [0, 11, 22], y: [6, 6, 6] },
      band: { x: [0, 22, 22, 0], y: [0, 0, 12, 12] },
    };
    for (const series of allSeries.filter(({ label }) => label)) {
      const entry = add(legend, "span");
      const swatch = add(entry, "svg", { width: 22, height: 12, "aria-hidden": true });
      drawSeries(swatch, { ...series, ...samples[series.kind] }, Number, Number);
      entry.append(series.label);
    }
  };

  const drawChart = (sentence, xAxis, yAxis, allSeries) => {
    const width = Math.max(plot.clientWidth, 240);
    const named = (axis) => !("log" in axis);
    const yNames = yAxis.names.map((name) => wrap(name, width / 3));
    const rows = named(yAxis) ? yNames.length * (LINE * mostLines(yNames) + 1) : 0;
    const inches = getComputedStyle(plot).getPropertyValue("--sig-inches");
    const top = 10, bottom = top + Math.max(100, 80 * inches - 55, rows);
    const yLabel = wrap(yAxis.label, bottom + 20);
    const left = Math.max(0, ...yNames.flat().map(measure)) + LINE * yLabel.length + 16;
    const right = width - Math.max(8, named(xAxis) ? 0 : measure(xAxis.names.at(-1)) / 2);
    const X = scale(xAxis, left, right), Y = scale(yAxis, bottom, top);
    // Crowded numbers can be thinned out. Every category needs its name, so those are staggered.
    const slot = Math.abs(X(1) - X(0)) - 6;
    const xNames = xAxis.names.map((name) => (named(xAxis) ? wrap(name, slot) : [name]));
    const stagger = named(xAxis) && xNames.flat().some((line) => measure(line) > slot);
    const tickHeight = LINE * mostLines(xNames), below = bottom + tickHeight * (stagger ? 2 : 1);
    const xLabel = wrap(xAxis.label, width - 8);
    const svg = add(plot, "svg", {
      class: "sig-chart", viewBox: `0 0 ${width} ${below + LINE * xLabel.length + 14}`,
      width: "100%", role: "img", "aria-label": sentence,
    });
    const grid = (d, opacity) =>
      add(svg, "path", { d, fill: "none", stroke: "currentColor", "stroke-opacity": opacity });
    const write = (lines, x, y, more = {}) => lines.forEach((line, i) =>
      add(svg, "text", { x, y: y + LINE * i, "text-anchor": "middle", ...more }, line));
    let free = -Infinity;
    xAxis.ticks.forEach((at, i) => {
      const half = measure(xAxis.names[i]) / 2;
      grid(`M${X(at)} ${top}V${bottom + 4}`, 0.12);
      if (!named(xAxis) && X(at) - half < free) return;
      write(xNames[i], X(at), bottom + 18 + (stagger && i % 2 ? tickHeight : 0));
      free = X(at) + half + 6;
    });
    yAxis.ticks.forEach((at, i) => {
      grid(`M${left - 4} ${Y(at)}H${right}`, 0.12);
      const lift = (LINE * (yNames[i].length - 1)) / 2;
      write(yNames[i], left - 7, Y(at) + 4 - lift, { "text-anchor": "end" });
    });
    grid(`M${left} ${top}V${bottom}H${right}`, 0.8);
    const halfLabel = Math.max(0, ...xLabel.map(measure)) / 2;
    write(xLabel, Math.min((left + right) / 2, width - halfLabel - 4), below + 24);
    const middle = Math.max((top + bottom) / 2, ...yLabel.map((line) => measure(line) / 2 + 2));
    write(yLabel, -middle, 12, { transform: "rotate(-90)" });
    // An inner svg clips the series to the axes.
    const box = { x: left, y: top, width: right - left, height: bottom - top };
    const inside = add(svg, "svg", { ...box, viewBox: Object.values(box).join(" ") });
    for (const series of allSeries) drawSeries(inside, series, X, Y);
  };

  const draw = () => {
    let index = 0;
    for (const { names, input, shown } of sliders) {
      index = index * names.length + input.valueAsNumber;
      shown.textContent = names[input.value];
      input.setAttribute("aria-valuetext", names[input.value]);
    }
    const [sentence, ...stored] = frames[index];
    const [xAxis, yAxis, ...allSeries] = stored.map((part) => parts[part]);
    if (readout && readout.textContent !== sentence) readout.textContent = sentence;
    ruler.font = `13px ${getComputedStyle(plot).fontFamily}`;
    plot.replaceChildren();
    drawLegend(allSeries);
    drawChart(sentence, xAxis, yAxis, allSeries);
    // Never shrink, or a slider would jump about under the pointer as the legend changes.
    plot.style.minHeight = `${plot.offsetHeight}px`;
  };

  for (const slider of sliders) {
    const label = root.insertBefore(document.createElement("label"), readout);
    add(label, "span", {}, slider.label);
    slider.shown = add(label, "b", { "aria-hidden": true });
    slider.input = add(label, "input", {
      type: "range", min: 0, max: slider.names.length - 1, value: slider.start,
      // After Back, a browser would otherwise move the thumb without telling the figure.
      autocomplete: "off",
    });
    slider.input.addEventListener("input", draw);
    // JupyterLab would otherwise take the arrow keys to move between cells. It keeps the rest.
    slider.input.addEventListener("keydown", (event) => {
      const step = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, Home: -1e6, End: 1e6 };
      if (!(event.key in step) || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      event.stopPropagation();
      slider.input.valueAsNumber += step[event.key];
      draw();
    });
  }
  readout?.setAttribute("aria-live", "polite");
  root.querySelector(".sig-still")?.remove();
  draw();
  let drawnWidth = plot.clientWidth;
  new ResizeObserver(() => {
    if (plot.clientWidth === drawnWidth) return;
    drawnWidth = plot.clientWidth;
    requestAnimationFrame(() => {
      plot.style.minHeight = "";
      draw();
    });
  }).observe(plot);
});
