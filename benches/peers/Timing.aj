package probe;

/**
 * The timing probe for AspectJ. Its before and after advice cannot share a local, and around advice costs the weaver far
 * more, so this passes no start time and no names: it does less than the other probes.
 */
public aspect Timing {
    pointcut timed(): (execution(* *(..)) || execution(new(..))) && !within(probe..*);

    before(): timed() {
        Probe.enter();
    }

    after(): timed() {
        Probe.exit(0, "", "");
    }
}
