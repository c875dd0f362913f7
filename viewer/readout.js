// The words about the current step, and the zoom buttons beside them.

import { element, iconButton, setText } from "gridwright/dom.js";
import { ZOOM_FACTOR } from "gridwright/stage.js";

export class Readout {
  headline = element("strong", { className: "headline" });
  state = element("span", {});
  facts = element("dl", { className: "facts" });

  /**
   * @param {(factor: number) => void} zoomBy
   * @param {() => void} showHelp
   */
  constructor(zoomBy, showHelp) {
    this.zoomOut = iconButton("minus", "Zoom out", () => zoomBy(1 / ZOOM_FACTOR), "O");
    this.zoomIn = iconButton("plus", "Zoom in", () => zoomBy(ZOOM_FACTOR), "I");
    this.fit = iconButton("fit", "Fit the board", () => zoomBy(0), "F");
    this.fit.classList.add("spare");
    const help = iconButton("unsure", "Rules and legend", showHelp);
    help.classList.add("help");
    this.root = element("div", { className: "readout" }, element("p", {}, this.headline, this.state), this.zoomOut, this.zoomIn, this.fit, help);
  }

  /** @param {import("./views.js").Status} status */
  show({ headline, state, tone, facts }) {
    setText(this.headline, headline);
    setText(this.state, state);
    this.state.className = `state ${tone ?? ""}`;
    this.facts.replaceChildren(...facts.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, `${value}`)]));
  }

  /** @param {import("./stage.js").Stage} stage */
  showZoom({ zoom, closestZoom }) {
    this.zoomOut.ariaDisabled = this.fit.ariaDisabled = `${zoom === 1}`;
    this.zoomIn.ariaDisabled = `${zoom === closestZoom}`;
  }
}
