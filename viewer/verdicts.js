// The banner with the verdict, and the list of cases with their marks.

import { element, icon, iconButton } from "gridwright/dom.js";

const MARKS = { good: "✓", bad: "✗", unsure: "?", plain: "" };

/**
 * @param {string} text
 * @returns {string}
 */
export function sentence(text) {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

/**
 * A line of the banner. If it is long, it is cut short until it is clicked.
 * @param {string} className
 * @param {(Node | string)[]} content
 * @returns {HTMLElement}
 */
function foldedLine(className, ...content) {
  const line = element("p", { className, onclick: () => line.classList.toggle("unfolded") }, ...content);
  return line;
}

/**
 * @param {import("./views.js").PageData} data
 * @param {import("./views.js").Case} shown
 * @returns {HTMLElement | string} The line about the case that is shown, if the file's verdict leaves something to say.
 */
function caseLine({ verdict, cases }, { number, verdict: own }) {
  if (!verdict) return "";
  const { tone, title, detail } = verdict;
  const addition = own.title === title && own.detail.startsWith(detail) ? own.detail.slice(detail.length) : null;
  // After a crash, it is no news that the only case fails too.
  const hasNews = addition === null ? own.tone !== "bad" : addition !== "";
  // In a file with several cases this line is always there, so that the controls below it do not move.
  if (cases.length === 1 && !hasNews) return "";
  const wouldPass = cases.length === 1 && tone === "bad" && own.tone === "good";
  const alone = wouldPass ? "Without that fault, it would be accepted:" : `Case ${number} alone: ${own.title}.`;
  const text = addition === null ? `${alone} ${own.detail.replace(/^case \d+: /, "")}` : `Case ${number} is shown${addition}.`;
  return foldedLine(`case-verdict${addition === "" ? " repeated" : ""}`, text);
}

/**
 * The banner is headed by the verdict of a whole file, whichever case is shown.
 * @param {import("./views.js").PageData} data The answer that the banner is about.
 * @param {import("./views.js").Case} shown A case of that answer, or else of Gridwright's.
 * @param {(() => void) | undefined} revealFault
 * @returns {HTMLElement}
 */
export function verdictBanner(data, shown, revealFault) {
  const { verdict, notes, warnings, answerName, isOurs, cases } = data;
  const { tone, title, detail } = verdict ?? shown.verdict;
  const words = element("div", { className: "words" }, foldedLine("file-verdict", element("strong", {}, title), " ", detail));
  const remarks = [...notes, ...warnings.map((warning) => `warning: ${warning}`)];
  if (remarks.length > 0) words.append(foldedLine("remarks", remarks.map(sentence).join(" ")));
  const ours = `Gridwright's answer${shown.verdict.tone === "plain" ? "" : ` (${shown.verdict.title.toLowerCase()})`}: ${shown.verdict.detail}`;
  words.append(cases.includes(shown) ? caseLine(data, shown) : foldedLine("case-verdict", ours));
  const owner = element("span", { className: "owner" }, isOurs ? "About Gridwright's answer" : "About the answer");
  const banner = element("div", { className: `banner ${tone}` }, owner, icon(tone), words);
  if (answerName) banner.append(element("span", { className: "hint subject", title: answerName }, answerName));
  if (revealFault) banner.append(element("button", { className: "reveal", title: "Go to where this case fails", onclick: revealFault }, "Show"));
  return banner;
}

export class CasePicker {
  /** @type {import("./views.js").Case[]} */
  cases = [];

  /** @param {(number: number) => void} open */
  constructor(open) {
    this.open = open;
    this.list = element("select", { ariaLabel: "Case", onchange: () => this.moveBy(0) });
    this.tally = element("button", { title: "Go to the next one (N)", onclick: () => this.openNextFault() });
    const previous = iconButton("left", "Previous case", () => this.moveBy(-1), "[");
    const next = iconButton("right", "Next case", () => this.moveBy(1), "]");
    for (const button of [previous, next]) button.classList.add("spare");
    this.root = element("div", { className: "picker" }, previous, this.list, next, this.tally);
  }

  /** @param {import("./views.js").PageData} data */
  fill({ cases, failed, undecided, isOurs }) {
    this.cases = cases;
    const options = cases.map(({ number, verdict, isJudged }) => new Option(`Case ${number} ${isJudged ? MARKS[verdict.tone] : "–"}`.trim(), `${number}`));
    this.list.replaceChildren(...options);
    this.root.hidden = cases.length === 1 && cases[0].number === 1;
    this.faultTone = failed > 0 ? "bad" : "unsure";
    Object.assign(this.tally, {
      hidden: failed + undecided === 0 || cases.length === 1,
      className: `tally badge ${this.faultTone}`,
      textContent: failed > 0 ? `${failed} failed` : `${undecided} ${isOurs ? "unproven" : "undecided"}`,
    });
  }

  /** @param {number} places */
  moveBy(places) {
    const chosen = this.cases[this.list.selectedIndex + places];
    if (chosen) this.open(chosen.number);
  }

  openNextFault() {
    const faulty = this.cases.filter(({ verdict, isJudged }) => isJudged && verdict.tone === this.faultTone);
    const next = faulty.find(({ number }) => number > Number(this.list.value)) ?? faulty[0];
    if (next) this.open(next.number);
  }
}
