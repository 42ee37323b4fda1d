package shop

import groovy.transform.CompileStatic

trait Greets {
    String greet() { 'hello' }
}

class Till implements Greets {
    int total = 3

    int pay(int amount, int fee = 1) { amount * 2 + fee }

    def audit() { println 'audit' }

    def unused() { 0 }

    int getSpare() { 4 }

    private secret() { 5 }

    def viaClosure() { [1].collect { secret() } }
}

class Clock {
    static now() { System.currentTimeMillis() > 0 }

    static untyped(thing) { thing.halt(1) }

    static fresh() { new Random() }

    static pointer() { System.&nanoTime }

    static other() { Clock.gc() }

    static gc() { 0 }

    static safe(Till till) { till?.audit() }

    static separator() { File.separator }

    @CompileStatic
    static long typed() { System.currentTimeMillis() }
}

class Main {
    static helper() { 1 }

    static void main(String[] args) {
        def till = new Till()
        println till.greet()
        println till.pay(2)
        till.audit()
        println till.spare
        println till.viaClosure()
        println Clock.now()
        println helper()
    }
}
