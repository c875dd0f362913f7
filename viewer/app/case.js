// The page of a recorded case. A slow replay is fetched apart, so that it delays nothing else.

import { element } from "gridwright/dom.js";
import { mountReplay } from "gridwright/app/replay.js";
import { messageOf, post } from "gridwright/app/server.js";

const host = document.getElementById("player");
if (host) {
  try {
    const enclosed = document.getElementById("replay")?.textContent;
    /** @type {import("../views.js").PageData} */
    const data = enclosed ? JSON.parse(enclosed) : await (await post(`${location.pathname}/replay`, {})).json();
    const saysItFailed = data.verdict?.tone === "bad";
    if (saysItFailed) document.querySelector("#recorded:not(:has(~ .errors-first))")?.remove();
    mountReplay(host, [data], location.pathname);
  } catch (error) {
    host.replaceChildren(element("p", { className: "banner unsure" }, element("strong", {}, "No replay. "), messageOf(error)));
  }
}
