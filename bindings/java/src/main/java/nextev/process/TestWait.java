package nextev.process;

import java.util.function.BooleanSupplier;

/** A wait until a test holds. */
final class TestWait extends Wait {
    private final ConditionState condition;
    private final BooleanSupplier test;
    private long number;
    /** What the test threw, which comes out of the wait. */
    Throwable failure;

    TestWait(ConditionState condition, BooleanSupplier test) {
        super(condition.scheduler);
        this.condition = condition;
        this.test = test;
    }

    /** Runs the test, and says how the wait ends, or gives null if it goes on. */
    Wake test() {
        try {
            return test.getAsBoolean() ? Wake.DONE : null;
        } catch (Throwable thrown) {
            failure = thrown;
            return Wake.REFUSED;
        }
    }

    @Override
    void start() {
        WaitLine.enter(condition.line, this);
        number = condition.tests.enter(this);
    }

    @Override
    void leave() {
        condition.tests.leave(number);
        WaitLine.leave(condition.line, this);
    }

    @Override
    Wake outcomeOfTimer() {
        Wake why = test();
        return why == null ? Wake.TIMED_OUT : why;
    }

    @Override
    String subject() {
        return "until a test holds";
    }
}
