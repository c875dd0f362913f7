// The exported page: one player on the data that the file carries.

import { recall, remember } from "gridwright/dom.js";
import { mountPlayer } from "gridwright/player.js";
import { themeButton } from "gridwright/theme.js";

const pageHost = document.querySelector("main");
const pageThemeButton = themeButton();
document.querySelector("header")?.append(pageThemeButton);
document.addEventListener("keydown", (event) => event.key === "t" && !event.ctrlKey && !event.metaKey && pageThemeButton.click());
if (pageHost) {
  const key = `gridwright-page ${location.pathname}`;
  const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
  mountPlayer(pageHost, data, { saved: recall("sessionStorage", key), onChange: (saved) => remember("sessionStorage", key, saved) });
}
