// The forms of a comparison. Each changes its own part of the address, and keeps the rest.

import { keepInAddress } from "gridwright/report/address.js";

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement && target.name === "by") keepInAddress({ by: target.value });
});

document.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of new URLSearchParams(location.search)) if (!formData.has(name)) formData.set(name, value);
});
