// Starts a page's tables, those in a folded section when it unfolds.

import { startTables } from "gridwright/report/table.js";

function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (!(target instanceof HTMLDetailsElement)) return;
  target.open = true;
  startTables();
  target.scrollIntoView();
}

addEventListener("hashchange", unfoldTarget);
addEventListener("toggle", startTables, true);
startTables();
unfoldTarget();
