// The types that the player works with: the data that Rust writes, and the View that draws a case.

/**
 * @typedef {object} Verdict Rust words every verdict. No script judges a pasted answer.
 * @property {"good" | "bad" | "unsure" | "plain"} tone
 * @property {string} title
 * @property {string} detail
 */

/**
 * @typedef {object} Case
 * @property {number} number Counted from 1.
 * @property {string} fingerprint A hash of the case's input.
 * @property {Verdict} verdict
 * @property {boolean} isJudged False if an earlier case's answer is malformed.
 * @property {any} replay The puzzle's own data.
 */

/**
 * @typedef {object} PageData One answer to one input. The player shows a list of these.
 * @property {string} puzzle
 * @property {string} noun What one case is called.
 * @property {string} aim
 * @property {string[]} rules
 * @property {string} inputName
 * @property {string | null} answerName Null for Gridwright's own answer.
 * @property {boolean} isOurs Whether the answer is Gridwright's own.
 * @property {Verdict | null} verdict The verdict of the whole file, as `check` gives it.
 * @property {string[]} notes The notes that `check` prints with that verdict.
 * @property {string[]} warnings The readers' warnings about the input and the answer.
 * @property {number} failed The number of wrong or malformed cases, including those left out of `cases`.
 * @property {number} undecided The number of cases whose search ran out of time or memory.
 * @property {string | null} selection Says which cases are included, if some are left out.
 * @property {number} openAt The number of the case to open at.
 * @property {number | null} step The step to open at, if the user has chosen one.
 * @property {Case[]} cases
 * @property {string | null} [given] The answer's file in Base64, for Save. It is left out if it is large, and is then null if it is malformed.
 */

/**
 * @typedef {object} Track One thing to replay: an answer, the best known answer, or the user's own moves.
 * @property {string} name The label of its tab.
 * @property {number} length The number of steps.
 * @property {number[]} moves A change replaces this array, and never edits it.
 * @property {boolean} [isOwn]
 */

/**
 * @typedef {object} Status What a view says about one step.
 * @property {string} headline
 * @property {string} state
 * @property {Verdict["tone"]} [tone] The colour of `state`, when the user's game has ended.
 * @property {boolean} [isWon] Whether the user's moves up to this step win.
 * @property {[string, string | number][]} facts
 * @property {[number, number]} [focus] The row and column to keep in sight.
 */

/**
 * @typedef {object} Place Where a pointer is.
 * @property {number} x In CSS pixels.
 * @property {number} y
 * @property {number} panel
 * @property {number} row The nearest one in sight, counted from the top.
 * @property {number} column
 * @property {number} edge The board's nearest edge: 0 left, 1 right, 2 top or 3 bottom.
 * @property {number} cellSize In CSS pixels.
 * @property {number} beyondX 0 on the visible board, -1 on its left rim, 1 on its right rim, and NaN further out.
 * @property {number} beyondY The same for the top and the bottom.
 */

/**
 * @typedef {object} Scene What a view draws on.
 * @property {import("./drawing.js").Grid[]} grids One for each panel.
 * @property {import("./colours.js").Palette} palette
 * @property {number} lag The fraction of the current step's animation that is still to come.
 * @property {number | null} aimed The move that the pointer aims at, or that is selected.
 * @property {[number, number] | null} cursor The keyboard's row and column.
 */

/**
 * @typedef {object} Aim What lifting the pointer would do.
 * @property {number | null} move
 * @property {boolean} commits True if the move would be made, and false if it would only be selected.
 */

/**
 * @typedef {object} Gesture One press of a pointer, until it is lifted.
 * @property {boolean} blocksScrolling
 * @property {(to: Place) => Aim} follow Is called with each place of the pointer, in order.
 */

/**
 * @typedef {object} Press How a gesture starts.
 * @property {Place} from
 * @property {boolean} isFinger
 * @property {number | null} selected The move that an earlier touch has selected.
 * @property {boolean} discardsMoves Whether a move would now discard some of the user's game.
 */

/**
 * @typedef {object} Hand How a puzzle is played by hand.
 * @property {string} hint
 * @property {[string, string][]} keys Each key, and what it does.
 * @property {boolean} takesOver Whether a move made in a replay continues from the step shown.
 * @property {boolean} hasCursor Whether arrow keys move a cursor. Shift with an arrow then makes a move.
 * @property {(heading: number, cursor: [number, number]) => number} moveTowards
 * @property {(press: Press) => Gesture} startGesture
 * @property {(move: number, lines: number) => number} [neighbour] The same move on a nearby line.
 * @property {(move: number) => string} describe
 * @property {(moves: number[]) => boolean} isLegal
 * @property {(moves: number[]) => string} [answer] The moves in the contest's format.
 */

/**
 * @typedef {object} Board
 * @property {number} side
 * @property {1 | 4} panels With four, each is turned a quarter further, and has a title.
 * @property {boolean} hasRim Whether there are arrows around the board.
 * @property {boolean} countsRowsUpward
 */

/** @typedef {[(grid: import("./drawing.js").Grid, palette: import("./colours.js").Palette) => void, string]} LegendEntry */

/**
 * @typedef {object} View One case with one answer.
 * @property {Board} board
 * @property {Track[]} tracks The first is the answer's.
 * @property {LegendEntry[]} legend Each entry draws one cell.
 * @property {(track: Track, step: number) => Status} seek
 * @property {(scene: Scene) => void} draw Draws the step of the last `seek`.
 * @property {Hand} [hand]
 * @property {Node} [card] More to show beside the board.
 * @property {{step: number, cell?: [number, number]}} [fault] Where the answer goes wrong.
 * @property {number} [openingStep] The step to open at if there is no fault. The default is 0.
 * @property {() => import("./plot.js").Curve} [curve] A plot of the track of the last `seek`.
 */

/**
 * @typedef {object} Context What a view may ask of the player.
 * @property {string} name The name of the answer's tab.
 * @property {boolean} isOurs
 * @property {{name: string, isOurs: boolean, replay: any}[]} answers Every answer to this case, including the view's own.
 * @property {() => number[]} ownMoves
 * @property {(step: number, cell?: [number, number]) => void} reveal
 * @property {() => boolean} refreshCurve Returns whether the view is still shown.
 */

/** @type {Map<string, (replay: any, context: Context) => View>} Each puzzle's script adds itself. */
export const VIEWS = new Map();
