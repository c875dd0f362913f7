// The banner with a case's verdict, and the list of cases with their marks.

import { element, icon, iconButton } from "gridwright/dom.js";

const MARKS = { good: "✓", bad: "✗", unsure: "?", plain: "" };

/**
 * @param {import("./views.js").PageData} data
 * @param {import("./views.js").Verdict} verdict of the case shown
 * @param {(() => void) | undefined} revealFault
 * @returns {HTMLElement}
 */
export function verdictBanner({ fault, answerName, noun, cases }, verdict, revealFault) {
  const { tone, title, detail } = fault ?? verdict;
  const words = element("p", {}, element("strong", {}, title), " ", detail);
  // That a failed file's only case fails too is no news.
  const addsNews = verdict.tone !== "bad" || (cases.length > 1 && !detail.includes(verdict.detail));
  if (fault && addsNews) words.append(element("span", { className: "hint" }, ` · This ${noun} by itself: ${verdict.title}. ${verdict.detail}`));
  // A long verdict shows its first lines, and the rest on a click.
  words.onclick = () => words.classList.toggle("unfolded");
  const banner = element("div", { className: `banner ${tone}` }, icon(tone), words);
  if (answerName !== null) banner.prepend(element("span", { className: "owner" }, "About the answer"));
  if (answerName) banner.append(element("span", { className: "hint subject", title: answerName }, answerName));
  if (revealFault) banner.append(element("button", { className: "reveal", title: "Go to where it fails", onclick: revealFault }, "Show"));
  return banner;
}

export class CasePicker {
  /** @type {import("./views.js").Case[]} */
  cases = [];

  /** @param {(number: number) => void} open */
  constructor(open) {
    this.open = open;
    this.list = element("select", { ariaLabel: "Case", onchange: () => this.moveBy(0) });
    this.tally = element("button", { onclick: () => this.openNextFault() });
    const previous = iconButton("left", "Previous case", () => this.moveBy(-1), "[");
    const next = iconButton("right", "Next case", () => this.moveBy(1), "]");
    for (const button of [previous, next]) button.classList.add("spare");
    this.root = element("div", { className: "picker" }, previous, this.list, next, this.tally);
  }

  /** @param {import("./views.js").Case[]} cases */
  fill(cases) {
    this.cases = cases;
    this.list.replaceChildren(...cases.map(({ number, verdict }) => new Option(`Case ${number} ${MARKS[verdict.tone]}`.trim(), `${number}`)));
    this.root.hidden = cases.length === 1 && cases[0].number === 1;
    const [wrong, unsure] = ["bad", "unsure"].map((tone) => cases.filter(({ verdict }) => verdict.tone === tone).length);
    this.faultTone = wrong > 0 ? "bad" : "unsure";
    Object.assign(this.tally, {
      hidden: wrong + unsure === 0 || cases.length === 1,
      className: `tally badge ${this.faultTone}`,
      textContent: wrong > 0 ? `${wrong} failed` : `${unsure} unproven`,
      title: "Go to the next of them (N)",
    });
  }

  /** @param {number} places */
  moveBy(places) {
    const chosen = this.cases[this.list.selectedIndex + places];
    if (chosen) this.open(chosen.number);
  }

  openNextFault() {
    const faulty = this.cases.filter(({ verdict }) => verdict.tone === this.faultTone);
    const next = faulty.find(({ number }) => number > Number(this.list.value)) ?? faulty[0];
    if (next) this.open(next.number);
  }
}
