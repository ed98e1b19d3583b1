extends Panel
## A panel that sets its items side by side, and grows to hold them.
##
## The game uses no `Container`: Godot's GCC-built release templates log an error for each child
## that leaves one (godot#89657).

const PADDING: float = 10.0

## Where the row grows from: 0 is its left end, 1 its right.
@export_range(0.0, 1.0) var pivot_share: float = 0.5

var _width: float = PADDING


func add_item(item: Control, gap_after: float) -> void:
	add_child(item)
	item.reset_size()
	item.position = Vector2(_width, roundf((size.y - item.size.y) / 2.0))
	_width += item.size.x + gap_after
	offset_left -= (_width + PADDING - size.x) * pivot_share
	offset_right = offset_left + _width + PADDING
	show()
