package bank

trait Greets {
  def greet(): String = "hello"
}

class Person extends Greets

class Polite extends Greets {
  override def greet(): String = super.greet()
}

object Bank {
  def pay(amount: Int, fee: Int = 1): Int = amount * 2 + fee
  def audit(): Unit = println("audit")
  def unused(): Int = 0

  object Vault {
    def open(): String = "open"
  }
}

class Account(val id: Int) {
  def close(): String = "closed"
  def create(): Account = Account.create()
}

object Account {
  def create(): Account = new Account(1)
  def find(id: Int): Account = new Account(id)
}

class Meters(val value: Int) extends AnyVal {
  def twice: Int = value * 2
}

object Main {
  def main(args: Array[String]): Unit = {
    println(new Person().greet() + " " + new Polite().greet())
    println(Bank.pay(2))
    Bank.audit()
    println(Bank.Vault.open())
    println(Account.find(2).create().close())
    println(new Meters(2).twice)
    println(List(1).map(it => it + 1))
  }
}
