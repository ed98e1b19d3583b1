class_name LevelCard
extends Button
## A level's button in the menu.

@export var level_name: String
@export var title: String
## The part of the addon that the level shows.
@export var shows: String
@export var picture: Texture2D


func _ready() -> void:
	$Title.text = title
	$Shows.text = shows
	$Picture.texture = picture
	mouse_entered.connect(grab_focus)
