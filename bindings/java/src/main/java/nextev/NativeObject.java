package nextev;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.LongConsumer;

/**
 * Owns a native handle, and lets one thread at a time use it.
 *
 * <p>Native methods that take a handle are instance methods. Their receiver stays reachable for the
 * whole call, so the Cleaner cannot free the handle under them.
 */
abstract class NativeObject implements AutoCloseable {
    private static final Cleaner CLEANER = Cleaner.create();
    private static final AtomicReferenceFieldUpdater<NativeObject, Object> OWNER =
            AtomicReferenceFieldUpdater.newUpdater(NativeObject.class, Object.class, "owner");

    private enum State { RELEASED, CLOSED }

    static {
        Status.requireLibrary();
    }

    /** A Thread or a State. */
    private volatile Object owner = Thread.currentThread();
    private long handle;
    private Cleaner.Cleanable cleanable;

    NativeObject(long created, LongConsumer free) {
        adopt(created, free);
    }

    /** Frees the present handle, if any, and takes on a new one. */
    final void adopt(long created, LongConsumer free) {
        if (created == 0) throw Status.exception(Status.OUT_OF_MEMORY);
        Cleaner.Cleanable old = cleanable;
        cleanable = CLEANER.register(this, () -> free.accept(created));
        handle = created;
        if (old != null) old.clean();
    }

    /** The handle, if this thread may use it. It is good until the user's code next runs. */
    final long handle() {
        if (owner != Thread.currentThread()) claim();
        return handle;
    }

    private void claim() {
        Object present = owner;
        if (present == State.CLOSED) throw new IllegalStateException("already closed");
        boolean free = !(present instanceof Thread thread && thread.isAlive());
        if (!free || !OWNER.compareAndSet(this, present, Thread.currentThread())) {
            throw new IllegalStateException("in use by another thread, which must call release()");
        }
    }

    /** Throws if this object is in the middle of something. */
    void requireIdle() {
        handle();
    }

    /** Refuses, as two objects must never share a handle. */
    @Override
    protected final Object clone() throws CloneNotSupportedException {
        throw new CloneNotSupportedException();
    }

    /** Lets go of the user's objects. */
    abstract void forget();

    /**
     * Hands this object over: the next thread to use it becomes its owner. A thread that ends
     * releases all that it owns.
     *
     * @throws IllegalStateException from another thread than the owner, or from a callback
     */
    public void release() {
        requireIdle();
        owner = State.RELEASED;
    }

    /**
     * Frees the native memory, calling no callback. Closing again does nothing, and any other use
     * throws {@link IllegalStateException}.
     *
     * @throws IllegalStateException from another thread than the owner, or from a callback
     */
    @Override
    public void close() {
        if (owner == State.CLOSED) return;
        requireIdle();
        owner = State.CLOSED;
        forget();
        cleanable.clean();
    }
}
