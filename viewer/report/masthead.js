// Applies the chosen theme, and adds the button that changes it.

import { themeButton } from "gridwright/theme.js";

document.querySelector(".masthead")?.append(themeButton());
