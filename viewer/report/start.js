// Starts a page: its theme and its tables, those in a folded section when it unfolds.

import { themeButton } from "../theme.js";
import { startTables } from "./table.js";

function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (!(target instanceof HTMLDetailsElement)) return;
  target.open = true;
  startTables();
  target.scrollIntoView();
}

document.querySelector(".masthead")?.append(themeButton());
addEventListener("hashchange", unfoldTarget);
addEventListener("toggle", startTables, true);
startTables();
unfoldTarget();
