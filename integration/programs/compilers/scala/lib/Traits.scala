package lib

trait Named { def name: String = "named" }

trait Counts extends Named {
  val first = 1
  private val step = 2
  private var count = 0
  private lazy val limit = 10
  def next(): Int = { count += step; count + limit }
  override def name: String = "counting " + super.name
}

abstract class Greeter { def greet: String = "hello" }
trait Loud extends Greeter { abstract override def greet: String = super.greet + "!" }

object Shelf {
  trait Holds { val items = List(1); private var taken = 0; def take(): Int = { taken += 1; taken } }
}

class Tree {
  case class Leaf(size: Int)
  trait Branch { def tree: Tree = Tree.this }
}

class Own extends Greeter with Counts with Loud

object Peek {
  final val OwnName = "lib.Own"
  def step(counts: Counts): Any = classOf[Counts].getMethod("lib$Counts$$step").invoke(counts)
}
