class_name Palette
## The colours of the art and the theme, for what is drawn from code.

const INK: Color = Color("1d2147")
const CREAM: Color = Color("fff6e3")
const SUN: Color = Color("ffc93c")
const CORAL: Color = Color("ff5d5d")
const TEAL: Color = Color("1fc7b6")
const SKY: Color = Color("7fd4f7")
const SEA: Color = Color("2aa5dc")
const GRASS: Color = Color("7ad66a")
const WOOD: Color = Color("c27c45")
const VIOLET: Color = Color("9b6bf2")
