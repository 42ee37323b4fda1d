package user

import kotlin.reflect.full.declaredMemberFunctions
import moved.lib.*

fun main() {
    val clients: Clients = connect()
    println("${clients[0].greet()} ${clients[0].old()::class.qualifiedName} ${partOne()} ${partTwo()}")
    println("${later { "late" }.name()} ${nameOf<Client.New>()} ${Client.make().debug()}")
    println(Client::class.nestedClasses.map { it.simpleName!! }.sorted())
    println(Client::class.declaredMemberFunctions.single { it.name == "old" })
    println(Shape::class.sealedSubclasses.map { it.qualifiedName!! }.sorted())
    println("${::connect.call().size} ${app.size(1u)}")
}
