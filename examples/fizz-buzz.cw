// A class written by hand. The assembler works out its frames and sizes.
//
//     classweave assemble examples/fizz-buzz.cw -o out
//     java -cp out FizzBuzz

public class FizzBuzz {
    static final field LAST: int = 15

    public static method main(String[]) {
        iconst_1
        istore_1
      next:
        getstatic java.lang.System::out: java.io.PrintStream
        iload_1
        invokestatic FizzBuzz::say(int): Object
        invokevirtual java.io.PrintStream::println(Object)
        iinc 1 1
        iload_1
        getstatic FizzBuzz::LAST: int
        if_icmple next
        return
    }

    static method say(int): Object {
        iload_0
        bipush 15
        irem
        tableswitch {
            0: both
            3: fizz
            6: fizz
            9: fizz
            12: fizz
            5: buzz
            10: buzz
            default: number
        }
      both:
        ldc "FizzBuzz"
        areturn
      fizz:
        ldc "Fizz"
        areturn
      buzz:
        ldc "Buzz"
        goto done
      number:
        iload_0
        invokestatic java.lang.Integer::valueOf(int): java.lang.Integer
      done:
        areturn
    }
}
