// Axes: which scale shows a result, and how its ticks read.

/** Less than this share of an axis is too little to see a difference in. */
const LEAST_VISIBLE = 0.15;

/** Round values from `low` to `high` for a log axis, as many as there is room for. */
function logTicks(low, high, room) {
  const round = (value) => Number(value.toPrecision(12));
  const within = (values) => values.map(round).filter((value) => value >= low && value <= high);
  if (high < 3 * low) {
    const least = (high - low) / room || low;
    const step = [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(least))).find((step) => step >= least);
    return within(range(room + 1).map((index) => (Math.ceil(low / step) + index) * step));
  }
  const first = Math.floor(Math.log10(low));
  const powers = range(Math.ceil(Math.log10(high)) - first + 1).map((index) => first + index);
  const ticks = (digits, stride = 1) =>
    within(powers.filter((power) => power % stride === 0).flatMap((power) => digits.map((digit) => digit * 10 ** power)));
  const dense = [[1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]].map((digits) => ticks(digits));
  return dense.find((values) => values.length <= room) ?? ticks([1], Math.ceil(powers.length / room));
}

/** The ticks of a log axis. Plotly's own are too few, or run into each other. */
function logLabels({ tickformat }, [low, high], pixels) {
  if (!(low > 0 && low <= high)) return {};
  const tickvals = logTicks(low, high, Math.max(5, Math.round(pixels / 48)));
  const count = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 6 }).format;
  const fitness = (value) => (value < 1e-3 || value >= 1e6 ? value.toExponential() : number(value));
  return { tickvals, ticktext: tickvals.map((value) => (tickformat ? count(value).replace("K", "k") : fitness(value))) };
}

function countAxis(figure, title) {
  const types = ["log", "linear"];
  return { title, type: types[figure.choose("Time", types)], tickformat: "~s" };
}

/** Categories from the top down. Numbers stand in for the names, which need not differ. */
function namesAxis(names) {
  const ticktext = names.map((name) => literal(name, innerWidth < 600 ? 14 : 26));
  const lines = Math.max(2, ...ticktext.map((text) => text.split("<br>").length));
  const axis = { tickvals: range(names.length), ticktext, range: [names.length - 0.5, -0.5], fixedrange: true, ticklabelstandoff: 6 };
  return { axis, height: Math.max(240, 70 + names.length * (12 + 15 * lines)) };
}

/** A log scale for values from zero up, on which zero lies a little below all others. */
function logScale(name, title, values, measured) {
  const [least] = extent(values.map(measured).filter((value) => value > 0));
  const floor = Number((least / 2).toPrecision(1));
  return {
    name, axis: { title, type: "log" }, height: (value) => Math.log(Math.max(measured(value), floor)),
    place: (value) => (value === null ? null : Math.max(measured(value), floor)),
    note: values.some((value) => measured(value) <= 0) ? `A log axis has no zero, so it is drawn at ${number(floor)}.` : "",
  };
}

/**
 * Lets the reader choose a scale for these fitness values. The default is the plainest one on which
 * the `decisive` ones among them lie visibly apart.
 */
function fitnessScale(figure, all, decisive, target) {
  const values = all.filter(Number.isFinite);
  const [low, high] = extent(values);
  const same = (value) => value;
  const title = `${study.measure} (${study.maximise ? "higher" : "lower"} is better)`;
  const scales = [{ name: "linear", axis: { title, type: "linear" }, place: same, height: same, note: "" }];
  if (low >= 0 && high > 0) scales.push(logScale("log", title, values, same));
  const goal = target ?? (study.maximise ? high : low);
  const gap = (value) => (study.maximise ? goal - value : value - goal);
  if (values.some((value) => gap(value) > 0) && (goal !== 0 || study.maximise)) {
    const name = target === null ? `the best, ${number(goal)}` : "the target";
    scales.push(logScale("log of the gap", `gap to ${name}`, values, gap));
  }
  const span = (scale, some) => {
    const [least, most] = extent(some.filter(Number.isFinite).map(scale.height));
    return most - least;
  };
  const visible = scales.map((scale) => span(scale, decisive) / span(scale, values) || 0);
  const plainest = visible.findIndex((share) => share >= LEAST_VISIBLE);
  const first = plainest >= 0 ? plainest : visible.indexOf(Math.max(...visible));
  return scales[figure.choose("Scale", scales.map((scale) => scale.name), first)];
}
