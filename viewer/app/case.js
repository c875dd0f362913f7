// The page of a recorded case. Its replay is fetched apart, so a slow judge delays nothing else.

import { element } from "../dom.js";
import { mountReplay } from "./replay.js";
import { messageOf, post } from "./server.js";

const host = document.getElementById("player");
if (host) {
  try {
    const response = await post(`${location.pathname}/replay`, {});
    /** @type {import("../views.js").PageData} */
    const data = await response.json();
    const saysItFailed = data.fault || data.cases.some(({ verdict }) => verdict.tone === "bad");
    if (saysItFailed) document.getElementById("recorded")?.remove();
    mountReplay(host, data, location.pathname);
  } catch (error) {
    host.replaceChildren(element("p", { className: "banner unsure" }, element("strong", {}, "No replay. "), messageOf(error)));
  }
}
