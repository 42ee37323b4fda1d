package shaded.lib

import Shapes.given

@main def inlines(): Unit =
  val least: Element[List[kept.Aliases.Same]] = List(Point(2), Point(1)).min
  val counter = Counter()
  counter.later.run()
  println(List(least.moved(), least.hidden, kept.Aliases.red, counter.next(), measure(7), made(4)))
