import shaded.lib._

class Mine extends Greeter with Counts with Loud with Shelf.Holds

object Main {
  def main(arguments: Array[String]): Unit = {
    val (mine, tree) = (new Mine, new Tree)
    println(List(mine.first, mine.next(), mine.name, mine.greet, mine.items, mine.take(), new Own().next(), Peek.step(mine)))
    val size = (tree.Leaf(3): Any) match { case tree.Leaf(size) => size }
    println(List(size, new tree.Branch {}.tree eq tree, Peek.OwnName))
  }
}
