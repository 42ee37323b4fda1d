package user

import kotlin.reflect.full.companionObject
import kotlin.reflect.full.declaredMemberFunctions
import kotlin.reflect.full.declaredMemberProperties
import kotlin.reflect.jvm.javaMethod
import lib.*

class Mine : Client("mine") {
    override fun greet() = "mine"
}

class Stop : Event

fun main() {
    val mine = Mine()
    mine.retries = 4
    mine.timeout = 5
    println("${mine.host} ${(mine as Client).greet()} ${mine.secret()} ${mine.label} ${mine.settings()}")
    println("${topSecret()} ${Client.LIMIT} ${Client.Hidden()::class.visibility} ${Stop() is Event}")
    println(Client::class.declaredMemberFunctions.map { "${it.javaMethod!!.name} ${it.visibility}" }.sorted())
    println(Client::class.declaredMemberProperties.map { it.toString().substringBefore(':') }.sorted())
    println(Client::class.nestedClasses.map { it.simpleName!! }.sorted())
    println(Client::class.companionObject!!.declaredMemberFunctions.map { it.name })
    println(Shape::class.sealedSubclasses.map { it.simpleName!! }.sorted())
}
