package nextev.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/**
 * Owns a native object, and lets one call at a time use it.
 *
 * <p>The user's code never runs between {@link #enter} and {@link #exit}. So an event may hand its
 * calendar to another thread, and whoever holds a handle is about to let it go.
 */
public final class Handle {
    private static final int FREE = 0;
    private static final int HELD = 1;
    private static final int CLOSED = 2;
    private static final Cleaner CLEANER = Cleaner.create();
    private static final VarHandle STATE;

    static {
        try {
            STATE = MethodHandles.lookup().findVarHandle(Handle.class, "state", int.class);
        } catch (ReflectiveOperationException impossible) {
            throw new ExceptionInInitializerError(impossible);
        }
    }

    private final long address;
    private final Cleaner.Cleanable cleanable;
    private volatile int state;

    public Handle(long created, LongConsumer free) {
        if (created == 0) throw Status.exception(Status.OUT_OF_MEMORY);
        address = created;
        cleanable = CLEANER.register(this, () -> free.accept(created));
    }

    /** Gives the address, which is good until {@link #exit}. */
    public long enter() {
        if (!STATE.compareAndSet(this, FREE, HELD)) {
            requireOpen();
            throw new IllegalStateException(
                    "in use by another thread at this moment; calls must not overlap, so give each thread its own or use a lock");
        }
        return address;
    }

    /** For a call that is under way already, which an intruder must not break off. */
    public long reenter() {
        while (!STATE.compareAndSet(this, FREE, HELD)) {
            requireOpen();
            Thread.yield();
        }
        return address;
    }

    public void exit() {
        STATE.setRelease(this, FREE);
        Reference.reachabilityFence(this);
    }

    public <T> T call(LongFunction<T> body) {
        long held = enter();
        try {
            return body.apply(held);
        } finally {
            exit();
        }
    }

    public void run(LongConsumer body) {
        long held = enter();
        try {
            body.accept(held);
        } finally {
            exit();
        }
    }

    /** For what needs no native call. */
    public void requireOpen() {
        if (state == CLOSED) throw new IllegalStateException("already closed");
    }

    /** Frees the native object, unless {@code before} throws. Closing again does nothing. */
    public void close(Runnable before) {
        if (state == CLOSED) return;
        enter();
        int after = FREE;
        try {
            before.run();
            after = CLOSED;
        } finally {
            state = after;
        }
        cleanable.clean();
    }

    /** For toString, which should work at any moment. */
    public String describe(String kind, Supplier<String> contents) {
        try {
            return kind + "[" + contents.get() + "]";
        } catch (IllegalStateException unavailable) {
            return kind + (state == CLOSED ? "[closed]" : "[in use]");
        }
    }
}
