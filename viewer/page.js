// The exported page: one player for the data that the file carries.

import { recall, remember } from "gridwright/dom.js";
import { Games } from "gridwright/own-moves.js";
import { mountPlayer } from "gridwright/player.js";
import { themeButton } from "gridwright/theme.js";

const host = document.querySelector("main");
const button = themeButton();
document.querySelector("header")?.append(button);
document.addEventListener("keydown", (event) => event.key === "t" && !event.ctrlKey && !event.metaKey && button.click());
if (host) {
  const key = `gridwright-page ${location.pathname}`;
  const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
  mountPlayer(host, [data], {
    games: new Games(`${key} games`),
    saved: recall("sessionStorage", key),
    onChange: (position) => remember("sessionStorage", key, position),
  });
}
