"""A naive solver for Black and White. It always wins, but makes far too many shifts.

It empties the rows from the bottom, and packs the white tiles into the rows at the top.
"""

side = int(input())
rows = [input().strip() for _ in range(side)]
held = "."
shifts: list[str] = []


def shift_right(row: int) -> None:
    global held
    rows[row], held = held + rows[row][:-1], rows[row][-1]
    shifts.append(f"{row} -1")


def shift_left(row: int) -> None:
    global held
    rows[row], held = rows[row][1:] + held, rows[row][0]
    shifts.append(f"{row} {side}")


def move_tile(source: int, target: int) -> None:
    """Take one white tile out of the source row, and put it into the target row."""
    while held == ".":
        shift_left(source)
    while held == "X":
        shift_right(target)


top, bottom = 0, side - 1
while top < bottom:
    if "." not in rows[top]:
        top += 1
    elif "X" not in rows[bottom]:
        bottom -= 1
    else:
        move_tile(bottom, top)

# A full row connects every tile below it. If no row is full, moving the tiles closes their gaps.
while top == 0 and side > 1 and "X" in rows[0]:
    move_tile(0, 1)

print(len(shifts), *shifts, sep="\n")
