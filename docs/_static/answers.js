// Checks typed answers by the rules that exercise_forms.py put in each form.
(() => {
  // The same as plain() in significance/course/_feedback.py.
  const plain = (text) =>
    (text.normalize("NFKC").toLowerCase().replace(/['’]/g, "").match(/[a-z0-9]+/g) ?? [])
      .filter((word) => !["a", "an", "the"].includes(word)).join(" ");

  // NaN for anything doubtful, such as "0,25", so that it is asked for again.
  const number = (text) => {
    const tidy = text.normalize("NFKC").toLowerCase().replace(/[−–]/g, "-").replace("⁄", "/").trim();
    if (["false", "true"].includes(tidy)) return Number(tidy === "true");
    const sides = tidy.split("/");
    if (sides.length === 2) return number(sides[0]) / number(sides[1]);
    if (tidy.endsWith("%")) return number(`${tidy.slice(0, -1).trim()}e-2`);
    const digits = /^[-+]?([1-9]\d{0,2}(,\d{3})+(\.\d*)?|\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/;
    return digits.test(tidy) ? Number(tidy.replaceAll(",", "")) : NaN;
  };

  // What was typed, in the shape of the right answer. Null if it cannot be read so.
  const read = (text, right, spellings) => {
    if (Array.isArray(right)) {
      const values = text.replace(/^[[(]|,?\s*[\])]$/g, "").split(",")
        .map((each) => read(each, right[0] ?? "", null));
      return values.includes(null) ? null : values;
    }
    if (spellings) return Object.hasOwn(spellings, plain(text)) ? plain(spellings[plain(text)]) : null;
    if (typeof right === "string") return plain(text);
    return Number.isFinite(number(text)) ? number(text) : null;
  };

  const fits = (got, rule) => {
    if (Array.isArray(rule)) {
      return Array.isArray(got) && got.length === rule.length && rule.every((r, i) => fits(got[i], r));
    }
    return typeof rule === "string" ? got === rule : rule.low <= got && got <= rule.high;
  };

  const shown = (got) => {
    if (Array.isArray(got)) return `[${got.map(shown).join(", ")}]`;
    if (typeof got === "string") return `'${got}'`;
    return String(Number.isInteger(got) ? got : Number(got.toPrecision(5)));
  };

  const judge = ({ fields, blank, correct }, typed) => {
    if (typed.every((text) => !text)) return blank;
    for (const [i, field] of fields.entries()) {
      if (!typed[i]) return field.empty;
      const got = read(typed[i], field.right, field.spellings);
      if (got === null) return field.unclear;
      if (fits(got, field.right)) continue;
      const { status, text } = field.rules.find((rule) => fits(got, rule.fits)) ?? field.otherwise;
      const choice = field.spellings?.[got];
      return { status, text: text.replace("<typed>", () => shown(choice ?? got)) };
    }
    return correct;
  };

  for (const form of document.querySelectorAll("form.sig-answer")) {
    const data = JSON.parse(form.querySelector("script").textContent);
    const verdict = form.querySelector("[role=status]");
    const show = ({ status, text }) => {
      verdict.dataset.status = status;
      verdict.textContent = text;
    };
    form.hidden = false;
    form.addEventListener("input", () => show({ status: "", text: "" }));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      show(judge(data, [...form.querySelectorAll("input")].map((input) => input.value.trim())));
    });
  }
})();
