package lib:
  package object util:
    type Points = List[Point]
    def origin = Point(0)

package kept:
  object Aliases:
    type Same = lib.Point
    inline def red = lib.Colour.Red
