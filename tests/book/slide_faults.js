// What a room could not read on each slide of a deck, with each slider tried at both ends.
async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const faults = new Set();
  await new Promise((ready) => (Reveal.isReady() ? ready() : Reveal.on("ready", ready)));
  // All the slides are laid out at once and none is painted, which is far quicker than turning them.
  document.body.insertAdjacentHTML("beforeend", "<style>.slides > section { display: block !important; visibility: hidden }</style>");
  // A figure is drawn for its width two frames after it first has one.
  await frame().then(frame).then(frame);
  for (const [index, slide] of Reveal.getSlides().entries()) {
    const fault = (text) => faults.add(`${index + 1}. ${slide.firstElementChild.textContent}: ${text}`);
    const inspect = () => {
      const edge = slide.getBoundingClientRect(), unit = edge.height / 405;
      const over = (slide.querySelector(".steps").getBoundingClientRect().bottom - edge.bottom) / unit + 14;
      if (over > 0) fault(`${Math.ceil(over)} pixels too tall`);
      for (const part of slide.querySelectorAll(".steps :is(p, li, td, pre, code, label, text, mjx-math, .sig-legend)")) {
        const box = part.getBoundingClientRect(), within = part.closest(".sig-chart, .step").getBoundingClientRect();
        if (box.left < within.left - 2 * unit || box.right > within.right + 2 * unit
          || (part.matches("text") && (box.top < within.top - 3 * unit || box.bottom > within.bottom + 3 * unit))) {
          fault(`"${part.textContent}" is cut off`);
        }
        if (part.scrollWidth > part.clientWidth + 1 && part.matches("pre")) fault("a line is too long");
        const drawnAt = part.matches("text") ? part.getScreenCTM() : { a: unit, b: 0 };
        const size = parseFloat(getComputedStyle(part).fontSize) * Math.hypot(drawnAt.a, drawnAt.b);
        if (size < edge.height / 32) fault(`"${part.textContent}" is too small`);
      }
    };
    inspect();
    for (const slider of slide.querySelectorAll("input")) {
      for (const value of [slider.min, slider.max]) {
        slider.value = value;
        slider.dispatchEvent(new Event("input"));
        inspect();
      }
    }
    if (slide.querySelector(".sig-plot:not(:has(.sig-chart))")) fault("a figure is not drawn");
    if (/\\[([]|\*\*/.test([...slide.querySelectorAll(".step:not(.code) p")].map((p) => p.textContent).join())
      || slide.querySelector("mjx-merror")) fault("markup shows");
  }
  return [...faults];
}
