// What the player is given: the data that Rust writes, and the View that a puzzle's script makes of a case.

/**
 * @typedef {object} Verdict Worded in Rust. No script judges an answer.
 * @property {"good" | "bad" | "unsure" | "plain"} tone
 * @property {string} title
 * @property {string} detail
 */

/**
 * @typedef {object} Case
 * @property {number} number from 1
 * @property {string} fingerprint of its input
 * @property {Verdict} verdict
 * @property {any} replay in the puzzle's own terms
 */

/**
 * @typedef {object} PageData
 * @property {string} puzzle
 * @property {string} noun what one case is called
 * @property {string} aim
 * @property {string[]} rules
 * @property {string} inputName
 * @property {string | null} answerName null unless the answer is the user's
 * @property {boolean} isOurs whether the answer is Gridwright's own
 * @property {Verdict | null} fault of the whole answer, and of no case in it
 * @property {string | null} note on cases that are left out
 * @property {number} openAt a case's number
 * @property {number} step
 * @property {Case[]} cases
 */

/**
 * @typedef {object} Track One thing to replay: an answer, the best known one, or the user's own moves.
 * @property {string} name
 * @property {number} length in steps
 * @property {number[]} moves a new array whenever they change
 * @property {boolean} [isOwn]
 */

/**
 * @typedef {object} Status
 * @property {string} headline
 * @property {string} state
 * @property {Verdict["tone"]} [tone] of the state, once the user's own game has ended
 * @property {[string, string | number][]} facts
 * @property {[number, number]} [focus] the row and column to keep in sight
 */

/**
 * @typedef {object} Place Where a pointer is.
 * @property {number} x in CSS pixels
 * @property {number} y
 * @property {number} panel
 * @property {number} row from the top, as if the board went on for ever
 * @property {number} column
 * @property {number} beyondX -1 left of what is in sight of the board, 1 right of it, 0 within; NaN past the rim
 * @property {number} beyondY
 */

/**
 * @typedef {object} Scene What a view draws on.
 * @property {import("./drawing.js").Grid[]} grids one for each panel
 * @property {import("./colours.js").Palette} palette
 * @property {number} lag how much of the step sought last, from 1 to 0, has yet to happen
 * @property {number | null} aimed the move that the pointer would make
 * @property {[number, number] | null} cursor the keyboard's row and column
 */

/**
 * @typedef {object} Hand How a puzzle is played by hand.
 * @property {string} hint
 * @property {[string, string][]} keys with what they do
 * @property {boolean} takesOver Whether a move made in a replay goes on from the step shown.
 * @property {boolean} hasCursor Whether arrow keys move a cursor, and with Shift make the move.
 * @property {(heading: number, cursor: [number, number]) => number} moveTowards
 * @property {(from: Place, to: Place) => number | null} aim The move of a drag, or of a tap if the two are one.
 * @property {(move: number) => string} describe
 * @property {(moves: number[]) => boolean} isLegal
 * @property {(moves: number[]) => string} [answer] in the contest's format
 */

/**
 * @typedef {object} Board
 * @property {number} side
 * @property {1 | 4} panels Each of four is turned a quarter further, and has a title.
 * @property {boolean} hasRim for arrows around it
 * @property {boolean} countsRowsUpward
 */

/** @typedef {[(grid: import("./drawing.js").Grid, palette: import("./colours.js").Palette) => void, string]} LegendEntry */

/**
 * @typedef {object} View
 * @property {Board} board
 * @property {Track[]} tracks
 * @property {LegendEntry[]} legend Each draws one cell.
 * @property {(track: Track, step: number) => Status} seek
 * @property {(scene: Scene) => void} draw the step sought last
 * @property {Hand} [hand]
 * @property {Node} [card] more to show beside the board
 * @property {{step: number, cell?: [number, number]}} [fault] where the first track goes wrong
 * @property {() => import("./plot.js").Curve} [curve] of the track sought last
 */

/**
 * @typedef {object} Context What a view may ask of the player.
 * @property {boolean} isOurs
 * @property {() => number[]} ownMoves
 * @property {(step: number, cell?: [number, number]) => void} reveal
 * @property {() => boolean} refreshCurve Says whether the view is still shown.
 */

/** @type {Map<string, (replay: any, context: Context) => View>} Each puzzle's script adds itself. */
export const VIEWS = new Map();
