package lib

import scala.quoted.*
import lib.util.Points

/** A comment, which TASTy keeps by its address. */
case class Point(x: Int):
  private[lib] def hidden = 1

enum Colour:
  case Red, Green

case class +:+[A](left: A, right: A)

object Shapes:
  class Old
  opaque type Size = Int
  val lib = "lib"
  def size(point: Point): Size = point.x
  def size(points: Array[Point], old: Old): Size = points.length
  given Ordering[Point] = Ordering.by(_.x)

class Counter:
  private var count = 0
  private lazy val start = 5
  def later = new Runnable { def run() = count = start }
  inline def next(): Int = { count += 1; count }

val head: [T] => List[T] => T = [T] => (list: List[T]) => list.head

type Element[T] = T match
  case List[element] => element

extension (point: Point) def moved(by: Int = 1): Point = Point(point.x + by)

inline def measure(inline x: Int) =
  val points: Points = List(_root_.lib.Point(x))
  val pair: lib.+:+[Int] = lib.+:+(1, 2)
  val first: (list: Points) => Point = _.head
  s"${Shapes.size(first(points))} ${lib.Shapes.size(points.toArray, Shapes.Old())} ${lib.util.origin} ${pair.left} ${Shapes.lib}"

inline def made(inline x: Int): Point = ${ make('x) }
def make(x: Expr[Int])(using Quotes): Expr[Point] = '{ Point($x).moved() }
